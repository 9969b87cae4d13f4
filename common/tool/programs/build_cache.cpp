#include "common/tool/programs/build_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <system_error>

namespace tool {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t folders_kept = 30;

void remove_oldest(const Path& cache) {
  std::vector<std::pair<fs::file_time_type, Path>> folders;
  std::error_code ignored;  // another run may be doing the same
  for (const auto& entry : fs::directory_iterator(cache))
    folders.emplace_back(entry.last_write_time(ignored), entry);
  std::ranges::sort(folders, std::greater());
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  for (std::size_t i = folders_kept; i < folders.size(); ++i) {
    if (folders[i].first < yesterday) remove_all(folders[i].second, ignored);
  }
}

// One line: the file's size, its time and its name.
std::string state_of(const Path& file) {
  std::error_code missing;
  return fmt::format("{} {}\t{}", file_size(file, missing),
                     last_write_time(file, missing).time_since_epoch().count(), file.string());
}

}  // namespace

BuildFolder::BuildFolder(const Catalog& catalog, const Command& key)
    : path_(catalog.build / "programs" /
            fmt::format("{:016x}", std::hash<std::string>()(fmt::format("{}", key)))) {
  create_directories(path_);
  last_write_time(path_, fs::file_time_type::clock::now());
  remove_oldest(path_.parent_path());
  lock_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (lock_ < 0 || flock(lock_, LOCK_EX) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot lock " + path_.string());
}

BuildFolder::~BuildFolder() { close(lock_); }

void BuildFolder::write(const Path& name, const std::string& content) const {
  if (!exists(path_ / name) || sys::read_file(path_ / name) != content)
    sys::write_file(path_ / name, content);
}

void BuildFolder::update(const Path& product,
                         const std::function<std::vector<Path>()>& make) const {
  const Path record = path_ / (product.string() + ".inputs");
  const auto is_unchanged = [](const std::string& line) {
    return line == state_of(line.substr(line.find('\t') + 1));
  };
  if (exists(record) && exists(path_ / product) &&
      std::ranges::all_of(sys::lines_of(sys::read_file(record)), is_unchanged))
    return;
  fs::remove(record);
  fs::remove(path_ / product);
  const auto started = fs::file_time_type::clock::now();
  std::string states;
  for (const Path& input : make()) {
    // A file that was saved meanwhile may not be what the compiler read.
    std::error_code missing;
    if (last_write_time(path_ / input, missing) > started) return;
    states += state_of(path_ / input) + '\n';
  }
  if (!states.empty()) sys::write_file(record, states);
}

std::vector<Path> dependencies_in(const Path& list) {
  // nvcc writes the product and a colon, and then a file to a line, with spaces escaped.
  std::string text = sys::read_file(list);
  text.erase(0, text.find(':') + 1);
  std::vector<Path> files;
  for (std::string line : sys::lines_of(text)) {
    if (line.ends_with('\\')) line.pop_back();
    line = sys::trimmed(boost::replace_all_copy(line, "\\ ", " "));
    if (!line.empty()) files.emplace_back(line);
  }
  return files;
}

}  // namespace tool
