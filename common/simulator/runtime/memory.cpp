#include "common/simulator/runtime/memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>

#include <cstring>
#include <deque>
#include <utility>

#include "common/simulator/include/sim/device.hpp"
#include "common/simulator/runtime/report.hpp"

namespace sim {
namespace {

SIM_STATE std::deque<Region> regions;
SIM_STATE std::vector<Region*> live;
std::size_t slots_used = 0;

std::size_t history_bytes(std::size_t bytes) { return (bytes / 4 + 1) * sizeof(History); }

std::string subscripts(std::ptrdiff_t index, const std::vector<std::size_t>& extents) {
  std::string inner;
  for (std::size_t level = extents.size(); level > 1 && index >= 0; --level) {
    const auto extent = static_cast<std::ptrdiff_t>(extents[level - 1]);
    inner.insert(0, fmt::format("[{}]", index % extent));
    index /= extent;
  }
  return fmt::format("[{}]{}", index, inner);
}

Region& allocate_variable(Space space, const char* name, const Layout& layout) {
  Region& region = allocate(space, layout.bytes, name);
  region.element_size = layout.element_size;
  region.is_scalar = layout.bytes == layout.element_size;
  region.extents.assign(layout.extents, layout.extents + layout.rank);
  return region;
}

}  // namespace

char* arena = nullptr;
std::array<Region*, arena_size / gap_size> region_by_slot;

std::string Region::spell(const char* address, std::size_t bytes) const {
  if (element_size <= 1) return fmt::format("byte {} of {}", address - start, name);
  const auto element = static_cast<std::ptrdiff_t>(element_size);
  if (is_scalar && holds(address, bytes)) return name;
  // Rounds down, which plain division does not do before the start.
  const auto index = [&](std::ptrdiff_t offset) {
    return (offset - (offset < 0 ? element - 1 : 0)) / element;
  };
  const std::ptrdiff_t first = index(address - start);
  const std::ptrdiff_t last = index(address + bytes - 1 - start);
  if (first == last) return name + subscripts(first, extents);
  return fmt::format("{0}{1} to {0}{2}", name, subscripts(first, extents),
                     subscripts(last, extents));
}

std::string Region::extent() const {
  if (element_size <= 1 || size % element_size != 0) return counted(size, "byte");
  if (extents.size() > 1) return fmt::format("{} elements", fmt::join(extents, " by "));
  return counted(size / element_size, "element");
}

std::string bare_symbol_problem(const void* pointer) {
  const Region* region = region_at(pointer);
  if (region == nullptr || !region->is_bare_symbol ||
      !region->holds(static_cast<const char*>(pointer), 1)) {
    return "";
  }
  return fmt::format("the address of {} as host code sees it", region->name);
}

void* reserve(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) unsupported("enough address space on this machine (see ulimit -v)");
  return memory;
}

Region& allocate(Space space, std::size_t bytes, std::string name) {
  if (arena == nullptr) arena = static_cast<char*>(reserve(arena_size));
  const std::size_t slots = (bytes + gap_size - 1) / gap_size + 2;
  if (slots > region_by_slot.size() - slots_used) unsupported("room for so many allocations");

  char* start = arena + (slots_used + 1) * gap_size;
  Region& region = regions.emplace_back(Region{space, std::move(name), start, bytes, start, bytes});
  region.history = static_cast<History*>(reserve(history_bytes(bytes)));
  madvise(region.history, history_bytes(bytes), MADV_HUGEPAGE);  // page faults dominate otherwise
  std::fill_n(&region_by_slot[slots_used], slots, &region);
  slots_used += slots;
  live.push_back(&region);
  return region;
}

void release(Region& region) {
  munmap(std::exchange(region.history, nullptr), history_bytes(region.allocated));
  madvise(region.allocation, region.allocated, MADV_DONTNEED);
  region.freed = true;
  std::erase(live, &region);
}

const std::vector<Region*>& live_regions() { return live; }

void describe(const void* start, std::size_t count, std::size_t element_size, std::string name) {
  Region& region = *region_at(start);
  region.start = static_cast<char*>(const_cast<void*>(start));
  region.size = count * element_size;
  region.element_size = element_size;
  region.name = std::move(name);
}

void fill_with_garbage(void* start, unsigned char byte) {
  Region& region = *region_at(start);
  region.garbage_byte = byte;
  std::memset(region.start, byte, region.size);
}

void* shared_memory(const char* name, const Layout& layout) {
  return allocate_variable(Space::shared, name, layout).start;
}

void* variable_memory(const char* name, const volatile void* initial, const Layout& layout,
                      bool managed) {
  Region& region = allocate_variable(managed ? Space::managed : Space::device, name, layout);
  region.starts_initialised = true;
  region.is_bare_symbol = !managed;
  return std::memcpy(region.start, const_cast<const void*>(initial), layout.bytes);
}

}  // namespace sim
