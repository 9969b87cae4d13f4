// Host memory that both the judge and the runner can use.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace grading::remote {

// Maps it, if that has not been done.
int shared_file();

// Zeroed pages for pinned or managed memory. Null if there is no room.
std::byte* allocate_pages(std::size_t bytes);
void free_pages(void* start);

// Zeroed pageable memory. It ends at a page that cannot be read, so an overrun is a crash, not
// luck.
class LentMemory {
 public:
  LentMemory(std::string name, std::size_t bytes);
  LentMemory(const LentMemory&) = delete;
  LentMemory& operator=(const LentMemory&) = delete;
  ~LentMemory();

  std::byte* data() const { return pages_.data() + pages_.size() - bytes_; }
  // What a crash at that address has run into, in words. Empty if it is no such memory's end.
  static std::string overrun_at(const void* address);

 private:
  std::string name_;
  std::size_t bytes_;
  std::span<std::byte> pages_;
};

// At the end of its scope the memory is as it was, whatever a copy of the process has done to it.
class SharedSnapshot {
 public:
  SharedSnapshot();
  SharedSnapshot(const SharedSnapshot&) = delete;
  SharedSnapshot& operator=(const SharedSnapshot&) = delete;
  ~SharedSnapshot();

 private:
  std::vector<std::pair<std::byte*, std::vector<std::byte>>> contents_;
  std::vector<std::size_t> used_;  // of each part
};

}  // namespace grading::remote
