#include "common/course/classroom/gradebook/written_files.hpp"

#include <fmt/format.h>

#include <ranges>

#include "common/course/judge/answer.hpp"

namespace classes {
namespace {

std::vector<Path> files_below(const Path& folder) {
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) files.push_back(entry.path().lexically_relative(folder));
  }
  return files;
}

}  // namespace

WrittenFiles::WrittenFiles(Gradebook book)
    : book_(std::move(book)), checksums_(book_.load_checksums()) {}

std::string WrittenFiles::name_of(const Path& file) const {
  return shown(file.lexically_relative(book_.folder));
}

void WrittenFiles::keep_if_edited(const Path& file) {
  const auto known = checksums_.find(name_of(file));
  if (!exists(file) || (known != checksums_.end() && known->second == tool::checksum(file))) return;
  Path copy = book_.folder / "kept" / file.lexically_relative(book_.folder);
  for (int number = 2; exists(symlink_status(copy)); ++number) {
    copy.replace_filename(
        fmt::format("{}-{}{}", file.stem().string(), number, file.extension().string()));
  }
  sys::write_file(copy, sys::read_file(file));
  kept_.push_back(fmt::format("  {} is now {}\n", name_of(file), name_of(copy)));
}

void WrittenFiles::write(const Path& file, const std::string& content) {
  if (!exists(file) || sys::read_file(file) != content) {
    remove(file);
    sys::write_file(file, content);
  }
  checksums_[name_of(file)] = tool::checksum(file);
}

void WrittenFiles::write_keeping_previous(const Path& file, const std::string& content) {
  if (exists(file) && sys::read_file(file) != content) {
    write(Path(file).replace_extension(".previous" + file.extension().string()),
          sys::read_file(file));
  }
  write(file, content);
}

void WrittenFiles::copy_folder(const Path& source, const Path& folder) {
  create_directories(folder);
  for (const Path& name : files_below(folder)) {
    if (!exists(source / name)) remove(folder / name);
  }
  for (const Path& name : files_below(source)) write(folder / name, sys::read_file(source / name));
}

void WrittenFiles::remove(const Path& file) {
  keep_if_edited(file);
  std::filesystem::remove(file);
  checksums_.erase(name_of(file));
}

void WrittenFiles::save() const { book_.save_checksums(checksums_); }

std::string WrittenFiles::report() const {
  constexpr std::size_t most_named = 10;
  if (kept_.empty()) return "";
  std::string text = "\nThese files had changed since the last run, so copies have been kept:\n";
  for (const std::string& line : kept_ | std::views::take(most_named)) text += line;
  if (kept_.size() > most_named) text += fmt::format("  and {} more\n", kept_.size() - most_named);
  return text;
}

}  // namespace classes
