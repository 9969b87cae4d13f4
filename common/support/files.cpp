#include "common/support/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <ranges>
#include <sstream>
#include <system_error>

namespace sys {
namespace {

[[noreturn]] void fail(const std::string& action, const Path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot " + action + " " + path.string());
}

Path new_folder() {
  std::string name = std::filesystem::temp_directory_path() / "workbook-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("create", name);
  return std::filesystem::canonical(name);
}

}  // namespace

std::string read_file(const Path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void write_file(const Path& path, std::string_view content) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  // Renaming over a device such as /dev/stdout, or over a link, would replace it.
  const auto status = std::filesystem::symlink_status(path);
  const bool in_place = exists(status) && !is_regular_file(status);
  const Path draft = in_place ? path : Path(path.string() + ".part" + std::to_string(gettid()));
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (!file) fail("write", path);
  if (!in_place) std::filesystem::rename(draft, path);
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(line);
  }
  return lines;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(space) - first + 1));
}

bool is_within(const Path& path, const Path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

ScratchFolder::ScratchFolder() : path_(new_folder()) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace sys
