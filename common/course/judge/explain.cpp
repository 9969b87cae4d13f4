#include "common/course/judge/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cstring>
#include <functional>

#include "common/course/judge/answer.hpp"
#include "common/course/judge/lessons.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

std::string indented(const std::string& text) {
  std::string result;
  for (const std::string& line : sys::lines_of(text)) result += "  " + line + '\n';
  return result;
}

std::string where(const Check& check) {
  return check.on == "nvcc" ? "with nvcc" : check.on == "gpu" ? "on the GPU" : "on the simulator";
}

// The kinds with this status, gathered by what `label` says of each: "answers, hazards on the GPU".
std::vector<std::string> gather(const Result& result, Status status,
                                const std::function<std::string(const Check&)>& label) {
  std::vector<std::pair<std::string, std::string>> groups;
  for (const Check& check : result.checks) {
    if (check.status != status) continue;
    if (!groups.empty() && groups.back().second == label(check)) {
      groups.back().first += ", " + check.kind;
    } else {
      groups.emplace_back(check.kind, label(check));
    }
  }
  std::vector<std::string> texts;
  texts.reserve(groups.size());
  for (const auto& [kinds, text] : groups) texts.push_back(fmt::format("{} {}", kinds, text));
  return texts;
}

std::string unfailed_body(const Result& result) {
  std::string text =
      fmt::format("Passed: {}.\n", fmt::join(gather(result, Status::passed, where), "; "));
  const auto with_reason = [](const Check& check) { return where(check) + ": " + check.message; };
  for (const std::string& line : gather(result, Status::not_checked, with_reason)) {
    text += "Not checked: " + line + ".\n";
  }
  if (result.status == Status::not_checked) {
    text +=
        "Your code may still be right. See book/manual/simulator.md for what can be checked with "
        "no GPU.\n";
  }
  for (const Check& check : result.checks) {
    if (check.status == Status::passed && !check.message.empty()) text += check.message + '\n';
  }
  return indented(text + result.estimate);
}

std::string failed_body(const Catalog& catalog, const Exercise& exercise, const Grading& grading,
                        const Result& result, const Check& first) {
  std::string text;
  // A hazard does not stop the tests, and may be followed by a wrong answer, which costs more.
  const auto wrong = std::ranges::find_if(result.checks, [](const Check& check) {
    return check.kind == kind::answers && check.status == Status::failed;
  });
  if (wrong != result.checks.end() && wrong->message != first.message) {
    text += fmt::format("The answers fail too, {}. {}\n", where(*wrong),
                        sys::first_lines(wrong->message, 2));
  }
  const Check& build = result.checks.front();
  if (build.status == Status::passed && !build.message.empty())
    text += sys::first_lines(build.message, 2) + '\n';
  text += fmt::format("Read: {}.   Hint: ./workbook hint {}\n",
                      section_to_read(catalog, exercise, first.topic), exercise.name);
  const bool own = catalog.is_student_folder(grading.folder);
  text +=
      fmt::format("Again: ./workbook grade {}{} --seed {}\n", exercise.name,
                  own ? "" : " --from " + shell_word(display_path(grading.folder)), grading.seed);
  return explain_failure(first) + indented(text);
}

}  // namespace

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("/._-", c) != nullptr;
  };
  return std::ranges::all_of(text, plain)
             ? text
             : "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

std::string status_words(Status status) {
  return status == Status::failed ? "FAILED" : boost::replace_all_copy(to_string(status), "_", " ");
}

std::string points_text(double points, double ungraded, double max_points) {
  return fmt::format("{:g} of {:g} points{}", points, max_points,
                     ungraded > 0 ? fmt::format(", {:g} ungraded", ungraded) : "");
}

std::string explain_failure(const Check& check) {
  std::string text;
  // A compiler's message has the place in it already.
  for (const auto& [file, line, code, is_call_site] :
       check.kind == kind::build ? std::vector<Location>() : check.locations) {
    text += fmt::format("{}{}:{}   {}\n", is_call_site ? "  called from " : "", file, line,
                        sys::first_lines(code, 1));
  }
  return indented(text + check.message) + indented(advice_on(check.topic));
}

std::string problems_of(const Result& result, const Path& file) {
  const Check* first = result.first_failure();
  if (first == nullptr) return "";
  std::vector<Location> locations = first->locations;
  if (locations.empty()) {
    // A wrong value has no line, so it goes where the exercise's function begins.
    const std::vector<std::string> lines = sys::lines_of(sys::read_file(file));
    const auto function = std::ranges::find_if(lines, [&](const std::string& line) {
      return !line.starts_with("//") && line.find(' ' + result.name + '(') != std::string::npos;
    });
    locations = {
        {file, function == lines.end() ? 1 : static_cast<int>(function - lines.begin()) + 1, ""}};
  }
  std::string text;
  for (const Location& location : locations) {
    text += fmt::format("{}:{}: error: {}\n", std::filesystem::absolute(location.file).string(),
                        location.line,
                        boost::replace_all_copy(sys::first_lines(first->message, 3), "\n", " "));
  }
  return text;
}

std::string explain(const Catalog& catalog, const Exercise& exercise, const Grading& grading,
                    const Result& result, std::string points) {
  const std::string head =
      fmt::format("{} {}: {}", exercise.chapter, exercise.name, status_words(result.status));
  if (points.empty())
    points = points_text(result.points, result.ungraded_points, result.max_points);
  if (result.status == Status::not_started) {
    const Path file = grading.folder / exercise.file();
    return fmt::format("{}\n  {} is {}. Read: {}.\n", head, display_path(file),
                       is_regular_file(file) ? "still the skeleton" : "missing",
                       section_to_read(catalog, exercise, exercise.name));
  }
  const Check* first = result.first_failure();
  if (first == nullptr) return fmt::format("{} ({})\n{}", head, points, unfailed_body(result));
  return fmt::format("{} ({}, {}; {})\n{}", head, first->kind, where(*first), points,
                     failed_body(catalog, exercise, grading, result, *first));
}

}  // namespace tool
