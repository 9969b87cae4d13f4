#include "common/course/classroom/intake/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "common/course/judge/answer.hpp"

namespace classes {
namespace {

std::string ending(const Path& name) { return boost::to_lower_copy(name.extension().string()); }

}  // namespace

bool is_source(const Path& name) { return tool::is_source_ending(ending(name)); }

bool may_hold_code(const Path& name) {
  static const std::set<std::string> endings{".txt", ".cpp", ".cc", ".cxx", ".c", ".cuda"};
  return is_source(name) || endings.contains(ending(name)) || is_text_entry(name);
}

bool is_text_entry(const Path& name) { return name.string().ends_with("text.html"); }

bool is_archive(const Path& name) {
  static const std::set<std::string> endings{".zip", ".tar", ".tgz", ".gz", ".xz",
                                             ".bz2", ".zst", ".7z",  ".rar"};
  return endings.contains(ending(name));
}

bool is_gradescope_metadata(const Path& name) {
  return name.filename() == "submission_metadata.yml";
}

bool is_litter(const Path& name) {
  static const std::set<std::string> litter{
      "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini",        ".git",     ".gitignore",
      ".history", ".vscode",   ".cache",    ".ipynb_checkpoints", ".workbook"};
  const std::string last = name.filename();
  return litter.contains(last) || last.starts_with("._") || last.ends_with(":Zone.Identifier");
}

std::string without_copy_number(const std::string& stem) {
  static const std::regex number(
      R"((-\d{1,2}| ?\(\d{1,2}\)|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+$)");
  return std::regex_replace(stem, number, "");
}

std::string plain_name(const Path& name) {
  return boost::to_lower_copy(without_copy_number(name.stem())) + ending(name);
}

std::string shown(const std::string& text) {
  std::string valid = nlohmann::ordered_json::parse(tool::json_text(text));
  std::ranges::replace_if(valid, [](unsigned char c) { return c < ' '; }, '?');
  return valid;
}

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

std::vector<Path> children(const Path& folder) {
  std::vector<Path> paths{std::filesystem::directory_iterator(folder), {}};
  std::ranges::sort(paths);
  return paths;
}

}  // namespace classes
