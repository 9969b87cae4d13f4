#include "common/support/toolchain/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>
#include <set>

#include "common/support/excerpts.hpp"
#include "common/support/toolchain/removals.hpp"

namespace toolchain {
namespace {

using sys::Path;

// nvcc writes file(12): and g++ writes file:12:5:
const std::regex place_and_message(
    R"(^(.+?)[:(](\d+)[:)\d]*: (?:fatal )?(?:error|warning)[^:]*: (.*))");

const std::regex error_label(R"((error|fatal)[ #\w-]*:)");

// The output from the start of the line of its first error, or nothing.
std::string from_first_error(const sys::Outcome& compiler) {
  std::string text;
  for (std::string line : sys::lines_of(compiler.output)) {
    line.resize(std::min<std::size_t>(line.size(), 1000));  // std::regex overflows the stack
    if (!text.empty() || std::regex_search(line, error_label)) text += line + '\n';
  }
  return text;
}

bool mentions(const sys::Outcome& outcome, const char* text) {
  return outcome.output.find(text) != std::string::npos;
}

// A compiler that has failed has removed its files again, so a full disk has some room by now.
bool is_disk_full() {
  const auto is_full = [](const Path& path) { return space(path).available < (256 << 20); };
  return is_full(std::filesystem::temp_directory_path()) || is_full("/proc/self/exe");
}

}  // namespace

Message first_error(const sys::Outcome& compiler) {
  const std::string errors = from_first_error(compiler);
  const std::string line = errors.substr(0, errors.find('\n'));
  std::smatch parts;
  if (!std::regex_search(line, parts, error_label))
    return {.text = sys::first_lines(compiler.output, 1)};
  const std::string text = sys::first_lines(sys::trimmed(parts.suffix().str()), 1);
  if (!std::regex_match(line, parts, place_and_message)) return {.text = text};
  return {parts.str(1), std::stoi(parts.str(2).substr(0, 9)), text};
}

std::string errors_in(const sys::Outcome& compiler, const sys::Limits& limits) {
  if (const std::string limit = limit_passed(compiler, limits); !limit.empty())
    return "The compiler " + limit + ".";
  const std::string errors = from_first_error(compiler);
  // The code can make the compiler print anything, but only after a file and a line.
  if (errors.empty() || (errors.starts_with("nvcc fatal") && first_error(compiler).file.empty()) ||
      (mentions(compiler, "No space left on device") && is_disk_full())) {
    throw std::runtime_error("nvcc failed, but not because of your code; try ./workbook doctor\n" +
                             sys::first_lines(compiler.output, 10));
  }
  const std::string shown = sys::first_lines(errors, 8);
  return shown + replacements_for(shown);
}

std::string warnings_in(const sys::Outcome& compiler) {
  std::string warnings;
  for (const std::string& line : sys::short_lines(compiler.output)) {
    // nvcc repeats itself, once for the host and once for the device.
    if (std::regex_match(line, place_and_message) && warnings.find(line) == std::string::npos)
      warnings += line + '\n';
  }
  return warnings;
}

bool shows(const sys::Outcome& compiler, Trouble trouble) {
  switch (trouble) {
    case Trouble::punctuation:
      return first_error(compiler).text.starts_with("expected a \"");
    case Trouble::device_lambda:
      return mentions(compiler, "extended-lambda");
    case Trouble::instruction:
      return mentions(compiler, "ptxas");
    case Trouble::symbol_of_other_file:
      return mentions(compiler, "Unresolved extern") || mentions(compiler, "#20044");
    case Trouble::extern_variable:  // nvcc has made a definition of the declaration, for g++
      return first_error(compiler).text.starts_with("redefinition of");
    case Trouble::launch_in_kernel:
      return mentions(compiler, "requires separate compilation");
    case Trouble::conflicting_declaration:
      return first_error(compiler).text.starts_with("declaration is incompatible");
    case Trouble::new_gcc:
      return mentions(compiler, "unsupported GNU version");
  }
  return false;
}

std::string missing_library_header(const sys::Outcome& compiler) {
  static const std::regex missing(R"(fatal error: (.*): No such file.*\n.*#\s*include\s*<)");
  const std::string errors = from_first_error(compiler);
  std::smatch header;
  return std::regex_search(errors, header, missing) ? sys::printable(header.str(1)) : "";
}

std::vector<Message> unset_host_variables(const sys::Outcome& compiler) {
  static const std::regex by_nvcc(R"re((.*)\((\d+)\): warning #549-D: variable "(\w+)".*)re");
  std::vector<Message> variables;
  for (const std::string& line : sys::short_lines(compiler.output)) {
    std::smatch parts;
    if (!std::regex_match(line, parts, by_nvcc)) continue;
    const std::regex by_gcc(fmt::format(R"(:{}:\d+: warning: \W+{}\W.*used uninitialized)",
                                        parts.str(2), parts.str(3)));
    if (std::regex_search(compiler.output, by_gcc))
      variables.push_back({parts.str(1), std::stoi(parts.str(2)), parts.str(3)});
  }
  return variables;
}

std::vector<std::string> undefined_functions(const sys::Outcome& linker) {
  const std::string opening = "undefined reference to `";
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = linker.output.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    const std::string name = linker.output.substr(at, linker.output.find('\'', at) - at);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<Path> prerequisites_in(const std::string& rules) {
  std::set<std::string> words;
  std::string word;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const std::string pair = rules.substr(i, 2);
    if (pair == "\\ " || pair == "\\\t" || pair == "\\#" || pair == "$$") {
      word += rules[++i];
    } else if (pair == "\\\n" || std::isspace(static_cast<unsigned char>(rules[i])) != 0) {
      if (!word.empty() && !word.ends_with(':')) words.insert(word);
      word.clear();
    } else {
      word += rules[i];
    }
  }
  return {words.begin(), words.end()};
}

}  // namespace toolchain
