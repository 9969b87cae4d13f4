// Whole files and scratch folders.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/support/cleanup.hpp"

namespace sys {

using Path = std::filesystem::path;

// Throws an error that names the file if it cannot be read.
std::string read_file(const Path& path);

// Makes the folders above `path`. A reader sees the old content or the new, never a part.
void write_file(const Path& path, std::string_view content);

// Splits at line feeds, and drops a carriage return before one.
std::vector<std::string> lines_of(std::string_view text);

// Leaves out the parts that are empty.
std::vector<std::string> split(std::string_view text, char separator);

std::string trimmed(std::string_view text);

// Whether `path` is `folder` or lies inside it, going by the names alone.
bool is_within(const Path& path, const Path& folder);

// A new, empty folder that is removed with its content at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
  CleanupEntry cleanup_{path_};
};

}  // namespace sys
