#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "tests/lab/simulated_lab.hpp"

namespace {

using Catch::Matchers::ContainsSubstring;
using lab::cell;
using lab::Sheet;

const sys::Command tiny{"--max-size", "1024", "--repeats", "1", "--out", "out"};

bool has_series(const Sheet& sheet, const std::string& series) {
  return std::ranges::any_of(sheet.rows,
                             [&](const lab::Row& row) { return cell(row, "series") == series; });
}

// Writes an answer to chapter 3 whose whole body is `code`.
void spoil(const SimulatedLab& copy, const std::string& name, const std::string& parameters,
           const std::string& code) {
  sys::write_file(copy / "exercises/ch03" / (name + ".cu"),
                  "#include \"chapters/ch03/contract.hpp\"\nvoid workbook::" + name +
                      "(const float*, const float*, float* result, std::size_t, " + parameters +
                      "cudaStream_t stream) {" + code + "}\n");
}

}  // namespace

TEST_CASE("A bad answer is skipped with the reason, and the rest of the lab runs", "[commands]") {
  const SimulatedLab copy;
  spoil(copy, "atomic_dot", "", "cudaMemsetAsync(result, 0, 4, stream);");
  spoil(copy, "tree_dot", "int, ", "abort();");
  spoil(copy, "repeatable_dot", "void*, ", "misspelt;");
  const sys::Outcome run = copy.run(sys::Command{"lab", "3", "--only", "ladder"} + tiny);
  INFO(run.output);
  CHECK(run.code == 1);
  CHECK_THAT(run.output, ContainsSubstring("Skipped atomic_dot: wrong answer"));
  CHECK_THAT(run.output, ContainsSubstring("Skipped tree_dot: it crashes"));
  CHECK_THAT(run.output, ContainsSubstring("Skipped fast_dot: it is not started"));
  CHECK_THAT(run.output, ContainsSubstring("Skipped repeatable_dot: it does not compile"));

  const Sheet sheet = Sheet::read(copy / "out/ch03/ladder.csv");
  CHECK(has_series(sheet, "cuBLAS"));
  CHECK(has_series(sheet, "all cores"));
  CHECK_FALSE(has_series(sheet, "atomic_dot"));
  CHECK(sheet.fact("card") == "the simulator");

  // What was saved is all that another machine needs.
  const std::string page = sys::read_file(copy / "out/ch03/ladder.md");
  remove(copy / "out/ch03/ladder.md");
  copy.remove_gpu();
  CHECK(copy.run({"lab", "--redraw", "--out", "out"}).succeeded());
  CHECK(sys::read_file(copy / "out/ch03/ladder.md") == page);

  sys::write_file(copy / "out/ch03/ladder.md", "my lab report");
  sys::write_file(copy / "mine.cu", "my code");
  for (const sys::Command& command : {sys::Command{"lab", "--redraw", "--out", "out"},
                                      sys::Command{"bench", "--json", "mine.cu"}}) {
    CHECK_THAT(copy.run(command).output, ContainsSubstring("so it was not replaced"));
  }
  CHECK(sys::read_file(copy / "out/ch03/ladder.md") == "my lab report");

  CHECK(copy.run({"lab", "3"}).code == 2);  // no GPU, and no record either
  create_directory(copy / "book");
  rename(copy / "out", copy / "book/results");
  const sys::Outcome recorded = copy.run({"lab", "3"});
  CHECK(recorded.succeeded());
  CHECK_THAT(recorded.output, ContainsSubstring("RECORDED") && ContainsSubstring("cuBLAS"));
}

TEST_CASE("The bench gives a ratio for a right answer, and none for a wrong one", "[commands]") {
  const SimulatedLab copy;
  const sys::Command bench = sys::Command{"bench", "repeatable_dot", "--json", "out.json"} + tiny;
  const auto row = [&] {
    return nlohmann::json::parse(sys::read_file(copy / "out.json")).at("rows").at(0);
  };
  const sys::Outcome right = copy.run(bench);
  INFO(right.output);
  REQUIRE(right.succeeded());
  CHECK(row()["work"] == "1,024 floats");
  CHECK(row()["peer"] == "cublasSdot");
  CHECK(row()["ratio"].is_number());

  // The peer leaves the right sum in the same place, which must not be taken for this one's.
  spoil(copy, "repeatable_dot", "void*, ", "");
  CHECK(copy.run(bench + sys::Command{"--from", "exercises"}).code == 1);
  CHECK(row()["status"] == "failed");
  CHECK(row()["ratio"].is_null());
}

TEST_CASE("A plain model answer has rows of its own in the bench, with no target", "[commands]") {
  const SimulatedLab copy;
  const std::string right = sys::read_file(copy / "solutions/ch03/repeatable_dot.cu");
  const sys::Path plain = copy / "solutions/plain/ch03/repeatable_dot.cu";
  remove(copy / "solutions");  // the link to the real ones
  sys::write_file(copy / "solutions/ch03/repeatable_dot.cu", right);
  sys::write_file(plain, right);
  const sys::Command bench = sys::Command{"bench", "repeatable_dot"} + tiny;
  const sys::Outcome run = copy.run(bench);
  INFO(run.output);
  REQUIRE(run.succeeded());
  CHECK_THAT(run.output, ContainsSubstring("repeatable_dot 1, plain") && !ContainsSubstring("nan"));
  Sheet sheet = Sheet::read(copy / "out/bench.csv");
  REQUIRE(sheet.rows.size() == 2);
  CHECK_FALSE(cell(sheet.rows[0], "target").empty());
  CHECK(cell(sheet.rows[1], "target").empty());
  CHECK_FALSE(cell(sheet.rows[1], "ratio").empty());

  // It is the plain file that runs in those rows.
  spoil(copy, "repeatable_dot", "void*, ", "");
  rename(copy / "exercises/ch03/repeatable_dot.cu", plain);
  CHECK(copy.run(bench).code == 1);
  sheet = Sheet::read(copy / "out/bench.csv");
  CHECK(cell(sheet.rows.at(0), "status") == "measured");
  CHECK(cell(sheet.rows.at(1), "status") == "failed");
}

TEST_CASE("A wrong command names its fault, and gives status 2", "[commands]") {
  const auto [arguments, message] = GENERATE(table<sys::Command, std::string>(
      {{{"lab", "ch99"}, "no chapter or exercise called 'ch99'"},
       {{"lab", "1", "--only", "nothing"}, "These exist: launch_cost"},
       {{"lab", "--precision", "half"}, "--precision"},
       {{"lab", "--min-size", "4096", "--max-size", "2048"}, "--min-size is larger"},
       {{"lab", "--redraw"}, "holds no results"},
       {{"bench", "scramble"}, "no row for that"},
       {{"bench", "graph_replay", "--row", "9"}, "no row 9"}}));
  const sys::Outcome run = SimulatedLab().run(arguments);
  CHECK(run.code == 2);
  CHECK_THAT(run.output, ContainsSubstring(message));
}

TEST_CASE("Every experiment runs on the solutions, and has a finding", "[everything]") {
  // The pieces start at 10,000 elements. The later chapters' kernels are slow to simulate.
  const auto arguments = GENERATE(
      values<sys::Command>({{"1", "2", "3", "--max-size", "16384"},
                            {"4", "5", "--max-size", "4096"},
                            {"6", "7", "8", "9", "10", "11", "12", "13", "--max-size", "4096"},
                            {"2", "3", "--max-size", "16384", "--precision", "double"},
                            {"5", "--max-size", "1024", "--precision", "double"}}));
  const SimulatedLab copy;
  const sys::Outcome run = copy.run(
      sys::Command{"lab", "--from", "solutions", "--repeats", "1", "--out", "out"} + arguments);
  INFO(run.output);
  REQUIRE(run.succeeded());
  for (const auto& entry : std::filesystem::recursive_directory_iterator(copy / "out")) {
    if (entry.path().extension() != ".csv") continue;
    INFO(entry.path());
    const Sheet sheet = Sheet::read(entry.path());
    CHECK_FALSE(sheet.rows.empty());
    CHECK_FALSE(sheet.fact("finding").empty());
    for (const std::string& reason : sheet.all("skipped")) {
      CHECK_THAT(reason, ContainsSubstring("Py: ") || ContainsSubstring("OpenBLAS: "));
    }
  }
}

TEST_CASE("Every row of the bench runs on the solutions", "[everything]") {
  const SimulatedLab copy;
  const sys::Outcome run =
      copy.run({"bench", "--max-size", "10000", "--repeats", "1", "--out", "out"});
  INFO(run.output);
  REQUIRE(run.succeeded());
  const Sheet sheet = Sheet::read(copy / "out/bench.csv");
  CHECK_FALSE(sheet.rows.empty());
  for (const lab::Row& row : sheet.rows) {
    if (cell(row, "status") == "measured") continue;
    CHECK_THAT(cell(row, "note"), ContainsSubstring("--max-size"));
  }
}
