#include "tests/corpus/corpus.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "common/course/judge/answer.hpp"
#include "tests/corpus/quotations.hpp"

namespace corpus {
namespace {

using tool::Check;
using tool::Status;

constexpr std::uint64_t quoted_seed = 1;

std::uint64_t seed() {
  const char* chosen = std::getenv("WORKBOOK_SEED");
  return chosen == nullptr ? quoted_seed : std::stoull(chosen);
}

std::string case_name() { return Catch::getResultCapture().getCurrentTestName(); }

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

// A later folder's file replaces an earlier one's. An answer may include its neighbours.
const std::vector<tool::Path> folders_of_bases{"solutions", "solutions/plain",
                                               "tests/corpus/bases"};

const Check& first_failure(const tool::Result& result) {
  const auto first = std::ranges::find(result.checks, Status::failed, &Check::status);
  REQUIRE(first != result.checks.end());
  return *first;
}

}  // namespace

const tool::Catalog& catalog() {
  static const tool::Catalog loaded = tool::Catalog::load(BUILD_FOLDER);
  return loaded;
}

const tool::Machine& machine() {
  static const tool::Machine examined = tool::examine_machine(catalog().tools);
  return examined;
}

tool::Path verdict_folder() { return catalog().build / "verdicts"; }

Answer::Answer(const std::string& exercise, const tool::Path& folder)
    : exercise_(catalog().select_one(exercise)) {
  const tool::Path chapter = scratch_ / "exercises" / exercise_.chapter;
  create_directories(chapter);
  for (const tool::Path& layer : folder.empty() ? folders_of_bases : std::vector{folder}) {
    const tool::Path source = catalog().root / layer / exercise_.chapter;
    using enum std::filesystem::copy_options;
    if (exists(source)) copy(source, chapter, recursive | overwrite_existing);
  }
  text_ = sys::read_file(scratch_ / "exercises" / exercise_.file());
}

Answer& Answer::change(const std::string& before, const std::string& after) {
  INFO(before);
  REQUIRE(text_.find(before) == text_.rfind(before));
  return change_all(before, after);
}

Answer& Answer::change_all(const std::string& before, const std::string& after) {
  INFO(before);
  REQUIRE(contains(text_, before));
  boost::replace_all(text_, before, after);
  return *this;
}

Answer& Answer::replace_with(std::string text) {
  text_ = std::move(text);
  return *this;
}

Answer& Answer::include(const std::string& header) {
  text_.insert(0, "#include <" + header + ">\n");
  return *this;
}

Answer& Answer::save_as_utf_16() {
  std::string wide = "\xff\xfe";
  for (const char letter : text_) wide += {letter, '\0'};
  text_ = wide;
  return *this;
}

tool::Result Answer::grade(bool thorough, bool timed) const {
  const tool::Path folder = scratch_ / "exercises";
  sys::write_file(folder / exercise_.file(), text_);
  tool::Result result =
      tool::grade(catalog(), machine(), exercise_, {folder, seed(), thorough, timed});
  boost::replace_all(result.explanation, tool::display_path(folder), "exercises");
  sys::write_file(verdict_folder() / (boost::replace_all_copy(case_name(), "/", " ") + ".json"),
                  tool::json_text(result));
  return result;
}

void Answer::expect_failure(const tool::Result& result, const std::string& kind,
                            const std::string& topic, const std::string& line) const {
  INFO(result.explanation);
  REQUIRE(result.status == Status::failed);
  const Check& first = first_failure(result);
  CHECK(first.kind == kind);
  CHECK(first.topic == topic);
  CHECK((exercise_.points == 0 ? result.points == 0 : result.points < exercise_.points));
  CHECK(sys::lines_of(result.explanation).size() <= 18);
  if (!line.empty()) {
    CHECK(std::ranges::any_of(first.locations, [&](const tool::Location& location) {
      return contains(location.code, line);
    }));
  }
  // A GPU adds points and remarks, and another seed gives other numbers.
  if (machine().gpu_works || seed() != quoted_seed) return;
  auto all_quoted = quotations(catalog().root);
  for (const std::string& quoted : all_quoted[case_name()]) {
    INFO("A lesson quotes: " << quoted);
    CHECK(contains(result.explanation, quoted));
  }
}

Answer& Answer::fails(const std::string& kind, const std::string& topic, const std::string& line) {
  const tool::Result result = grade(true);
  expect_failure(result, kind, topic, line);
  CHECK(first_failure(result).on != "gpu");
  points_ = result.points;
  message_ = result.explanation;
  return *this;
}

Answer& Answer::fails_at_once(const std::string& kind, const std::string& topic,
                              const std::string& line) {
  const tool::Result result = grade();
  expect_failure(result, kind, topic, line);
  CHECK(result.points == 0);
  message_ = result.explanation;
  return *this;
}

Answer& Answer::fails_on_gpu(const std::string& kind, const std::string& topic, bool timed) {
  if (!machine().gpu_works) SKIP("only a GPU can show this mistake");
  const tool::Result result = grade(true, timed);
  expect_failure(result, kind, topic, "");
  CHECK(first_failure(result).on == "gpu");
  message_ = result.explanation;
  return *this;
}

void Answer::says(const std::string& text) const {
  INFO(message_);
  CHECK(contains(message_, text));
}

Answer& Answer::passes() {
  const tool::Result result = grade();
  message_ = result.explanation;
  INFO(result.explanation);
  REQUIRE(result.status == Status::passed);
  for (const Check& check : result.checks) {
    const bool has_means =
        check.kind != "hazards" || (!machine().sanitizer.empty() &&
                                    !contains(check.message, "cannot follow the CUDA headers"));
    const bool possible = check.on != "gpu" || (machine().gpu_works && has_means);
    if (possible && check.kind != "speed") CHECK(check.status == Status::passed);
  }
  return *this;
}

}  // namespace corpus
