#include "common/grading/remote/shared_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <mutex>
#include <system_error>

#include "common/grading/remote/runner.hpp"

namespace grading::remote {
namespace {

using namespace runner;

constexpr std::array parts{shared::pinned, shared::pageable};
constexpr std::size_t page = 1 << 16;  // a multiple of every machine's

// The bytes that have been handed out from each part. No address is used twice, so the counts are
// shared with the copies of this process.
std::array<std::size_t, parts.size()>& bytes_used() {
  static void* const memory =
      mmap(nullptr, page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return *static_cast<std::array<std::size_t, parts.size()>*>(memory);
}

std::mutex blocks_mutex;
auto& blocks = *new std::map<std::byte*, std::size_t>;  // that are in use

std::span<std::byte> allocate(std::size_t part, std::size_t bytes) {
  shared_file();
  const std::scoped_lock lock(blocks_mutex);
  std::size_t& used = bytes_used()[part];
  if (bytes > parts[part].bytes() - used - 2 * page) return {};
  const std::span pages(static_cast<std::byte*>(sim::as_pointer(parts[part].start + used)),
                        (bytes / page + 1) * page);
  used += pages.size() + page;
  blocks[pages.data()] = pages.size();
  return pages;
}

void set_protection(std::span<std::byte> pages, bool is_open) {
  const Range range{pages.data(), pages.size()};
  shared::protect(range, is_open);
  tell(Message(Kind::protect, range, is_open));
}

void discard(sim::Address start, std::size_t bytes) {
  if (bytes == 0) return;
  shared::protect({sim::as_pointer(start), bytes}, true);
  madvise(sim::as_pointer(start), bytes, MADV_REMOVE);
  if (shared::pageable.holds(start)) shared::protect({sim::as_pointer(start), bytes}, false);
}

std::vector<const LentMemory*> all_lent;

}  // namespace

int shared_file() {
  static const int file = [] {
    // The file is all holes, but a limit on the size of files counts those too.
    rlimit size{};
    getrlimit(RLIMIT_FSIZE, &size);
    size.rlim_cur = size.rlim_max;
    setrlimit(RLIMIT_FSIZE, &size);
    std::signal(SIGXFSZ, SIG_IGN);  // a hard limit is then an error, and no crash of the answer
    const int made = memfd_create("workbook", MFD_CLOEXEC);
    if (made < 0 || ftruncate(made, shared::all.bytes()) != 0)
      throw std::system_error(errno, std::generic_category(),
                              "the grader cannot share memory (see ulimit -f)");
    shared::map(made);
    bytes_used();
    return made;
  }();
  return file;
}

std::byte* allocate_pages(std::size_t bytes) { return allocate(0, bytes).data(); }

void free_pages(void* start) {
  const std::scoped_lock lock(blocks_mutex);
  const auto block = std::prev(blocks.upper_bound(static_cast<std::byte*>(start)));
  discard(sim::address_of(block->first), block->second);
  blocks.erase(block);
}

LentMemory::LentMemory(std::string name, std::size_t bytes)
    : name_(std::move(name)), bytes_(bytes), pages_(allocate(1, bytes)) {
  if (pages_.empty()) throw std::bad_alloc();
  set_protection(pages_, true);
  all_lent.push_back(this);
}

LentMemory::~LentMemory() {
  std::erase(all_lent, this);
  set_protection(pages_, false);
  free_pages(pages_.data());
}

std::string LentMemory::overrun_at(const void* address) {
  for (const LentMemory* lent : all_lent) {
    if (sim::address_of(address) - sim::address_of(lent->data() + lent->bytes_) < 4096) {
      return fmt::format("host code goes past the end of {}, which has {} bytes", lent->name_,
                         lent->bytes_);
    }
  }
  return "";
}

SharedSnapshot::SharedSnapshot() : used_(bytes_used().begin(), bytes_used().end()) {
  for (const auto& [start, bytes] : blocks)
    contents_.emplace_back(start, std::vector(start, start + bytes));
}

SharedSnapshot::~SharedSnapshot() {
  for (const auto& [start, bytes] : contents_) std::ranges::copy(bytes, start);
  for (std::size_t part = 0; part < parts.size(); ++part)
    discard(parts[part].start + used_[part], bytes_used()[part] - used_[part]);
}

}  // namespace grading::remote
