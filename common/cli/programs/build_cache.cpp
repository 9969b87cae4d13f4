#include "common/cli/programs/build_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace tool {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_bytes_kept = 200 << 20;

int open_use_lock(const Path& folder) {
  return open((folder / "in-use").c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0644);
}

// Another run may be removing folders too, so errors are ignored.
void remove_oldest(const Path& cache) {
  std::vector<std::pair<fs::file_time_type, Path>> folders;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(cache))
    folders.emplace_back(entry.last_write_time(error), entry);
  std::ranges::sort(folders, std::greater());
  std::uintmax_t bytes = 0;
  for (const auto& [time, folder] : folders) {
    for (const auto& file : fs::directory_iterator(folder, error)) {
      const std::uintmax_t size = file.file_size(error);
      if (!error) bytes += size;
    }
    if (bytes <= most_bytes_kept) continue;
    const int lock = open_use_lock(folder);
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) remove_all(folder, error);
    close(lock);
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
    : path_(catalog.cache / "programs" /
            fmt::format("{:016x}", std::hash<std::string>()(fmt::format("{}", key)))) {
  create_directories(path_);
  // This lock is held until the command ends, since the program runs from this folder.
  flock(open_use_lock(path_), LOCK_SH);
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

}  // namespace tool
