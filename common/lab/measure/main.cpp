// The program that a chapter's lab becomes, once it is linked with one answer or with none.
// `workbook-lab` builds it and runs it:
//
//   PROGRAM FILE SETTINGS list                     the experiments' parts, and the bench's rows
//   PROGRAM FILE SETTINGS measure EXPERIMENT PART  one part's results
//   PROGRAM FILE SETTINGS conclude EXPERIMENT      adds the title, the axes and the finding to FILE
//   PROGRAM FILE SETTINGS bench EXERCISE [ROW...]  those rows, or all the exercise's
//
// The settings are JSON. The reply is a sheet in FILE, since an answer may print what it likes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "common/lab/lab.hpp"
#include "common/lab/sheet/protocol.hpp"

// Stands in for each function of the contract that the answer does not define.
extern "C" void lab_missing_function() {
  throw std::runtime_error("a function is missing, or its signature is not the contract's");
}

namespace {

using namespace lab;
using Words = std::vector<std::string>;

void drop_parts_of_other_precision() {
  const std::string chosen = settings().precision.empty() ? "float" : settings().precision;
  for (Experiment& experiment : experiments) {
    std::erase_if(experiment.parts, [&](const Part& part) {
      return !part.precision.empty() && part.precision != chosen;
    });
  }
}

const Experiment& experiment_called(const std::string& name) {
  const auto found = std::ranges::find(experiments, name, &Experiment::name);
  if (found == experiments.end()) throw std::runtime_error("there is no experiment " + name);
  return *found;
}

void list(const sys::Path& file) {
  std::ranges::sort(experiments, {}, &Experiment::number);
  Sheet sheet{{"experiment", "part"}};
  for (const Experiment& experiment : experiments) {
    for (const Part& part : experiment.parts) {
      sheet.rows.push_back({{"experiment", experiment.name}, {"part", part.name}});
    }
  }
  for (const BenchRow& row : bench_rows) sheet.add_fact("bench", row.exercise);
  sheet.write(file);
}

void conclude(const sys::Path& file, const Experiment& experiment) {
  constexpr std::array plots{"lines", "points", "bars", "images", "none"};
  constexpr std::array scales{"linear", "log2", "log10"};
  Sheet sheet = Sheet::read(file);
  sheet.columns = recorded.columns;
  sheet.add_fact("number", std::to_string(experiment.number));
  sheet.add_fact("title", experiment.title);
  sheet.add_fact("plot", plots.at(static_cast<int>(experiment.plot)));
  for (const auto& [name, axis] :
       {std::pair{"x", experiment.x}, {"y", experiment.y}, {"value", experiment.value}}) {
    sheet.add_fact(name, axis.label);
    sheet.add_fact(name + std::string("_scale"), scales.at(static_cast<int>(axis.scale)));
  }
  for (const auto& [top, bottom] : experiment.ratios)
    sheet.add_fact("ratio", fmt::format("{} ÷ {}", top, bottom));
  for (const std::string& sentence : experiment.finding(Results(sheet))) {
    sheet.add_fact("finding", sentence);
  }
  sheet.write(file);
}

Row measured(const BenchRow& bench_row) try {
  const Comparison result = bench_row.measure();
  return {{"status", "measured"},
          {"work", result.work},
          {"seconds", to_cell(result.our_time.median)},
          {"spread", to_cell(result.our_time.spread)},
          {"samples", to_cell(result.our_time.samples)},
          {"graph_seconds", to_cell(result.replayed.median)},
          {"peer", result.peer},
          {"peer_seconds", to_cell(result.peer_time.median)},
          {"peer_spread", to_cell(result.peer_time.spread)},
          {"ratio", to_cell(result.peer_time.median / result.our_time.median)},
          {"target", to_cell(bench_row.target)},
          {"limit", result.floor.reason},
          {"limit_seconds", to_cell(result.floor.seconds)},
          {"note", result.note}};
} catch (const Skipped& reason) {
  return {{"status", "skipped"}, {"note", reason.what()}};
} catch (const std::exception& error) {
  cudaGetLastError();  // or the next row would report this one's error
  return {{"status", "failed"}, {"note", error.what()}};
}

void bench(const sys::Path& file, const std::string& exercise, const Words& wanted) {
  Sheet sheet{bench_columns};
  int rows_seen = 0;
  for (const BenchRow& bench_row : bench_rows) {
    if (bench_row.exercise != exercise) continue;
    const std::string number = std::to_string(++rows_seen);
    if (!wanted.empty() && std::ranges::count(wanted, number) == 0) continue;
    sheet.write(file);  // what has been measured so far survives a crash
    sheet.rows.push_back(measured(bench_row));
    sheet.rows.back().insert({{"exercise", exercise}, {"row", number}});
  }
  sheet.write(file);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) throw std::runtime_error("run this through ./workbook lab or ./workbook bench");
  const sys::Path file = argv[1];
  nlohmann::json::parse(argv[2]).get_to(settings());
  const Words words(argv + 3, argv + argc);
  drop_parts_of_other_precision();
  if (words[0] == "list") list(file);
  if (words[0] == "conclude") conclude(file, experiment_called(words.at(1)));
  if (words[0] == "bench") bench(file, words.at(1), {words.begin() + 2, words.end()});
  if (words[0] == "measure") {
    experiment_called(words.at(1)).parts.at(std::stoul(words.at(2))).measure();
    recorded.write(file);
  }
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "\n%s\n", error.what());
  return dynamic_cast<const Skipped*>(&error) != nullptr ? skipped_status : 1;
}
