#include "common/simulator/engine/memory/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

namespace sim {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t most_bytes_to_fill = 64 << 10;  // while only reserving
constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t host_margin = 64 << 10;  // unused, either side of pinned and managed memory
// 128 GB, so that a 32-bit index that has wrapped still lands nearest to its own array.
constexpr std::size_t slots_between_allocations = 512;

std::size_t margin_of(const Region& region) { return region.is_registered ? 0 : host_margin; }
Address reach_start(const Region& region) {
  return region.is_registered ? region.start : region.base - host_margin;
}
Address reach_end(const Region& region) {
  return region.base + region.capacity + margin_of(region);
}

std::byte* map_with_margins(HostProcess& process, std::size_t bytes) {
  std::byte* memory = process.map(bytes + 2 * host_margin);
  return memory == nullptr ? nullptr : memory + host_margin;
}

std::byte* take_from_heap(std::size_t bytes) {
  const std::size_t unit = bytes >= 4 * huge_page ? huge_page : alignment;
  void* memory = std::aligned_alloc(unit, (bytes / unit + 1) * unit);
  if (memory != nullptr && unit == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(memory);
}

}  // namespace

std::byte* HostProcess::map(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory);
}

void HostProcess::discard(std::byte* start, std::size_t bytes) {
  madvise(start, bytes, MADV_DONTNEED);
}

void HostProcess::copy(std::byte* target, const std::byte* source, std::size_t bytes) {
  std::memmove(target, source, bytes);
}

Memory::~Memory() {
  for (Region& region : regions_) {
    if (!region.freed) release(region);
  }
}

Region* Memory::allocate(Space space, std::size_t bytes, std::string name) {
  Region& region = add({.space = space, .name = std::move(name), .size = bytes, .capacity = bytes});
  const bool is_reserved = dense_bytes_ != 0 && bytes > most_bytes_to_fill;
  region.bytes = region.is_on_host() ? map_with_margins(*host, bytes)
                 : is_reserved       ? map_with_margins(own_process_, bytes)
                                     : take_from_heap(bytes);
  if (region.bytes != nullptr && region.is_on_host()) {
    region.start = region.base = address_of(region.bytes);
    add_on_host(region);
  } else if (region.bytes == nullptr || !place_on_device(region)) {
    if (!is_reserved) std::free(region.bytes);
    regions_.pop_back();
    return nullptr;
  }
  if (is_reserved)
    madvise(region.bytes, bytes, bytes <= dense_bytes_ ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  if (!is_reserved && region.is_on_host()) {
    // The last word may reach into the margin.
    std::fill_n(reinterpret_cast<std::uint64_t*>(region.bytes), (bytes + 7) / 8, poison_bits);
  } else if (!is_reserved) {
    std::memset(region.bytes, 0xff, bytes);
  }
  in_use_ += bytes;
  return &region;
}

Region& Memory::adopt(void* start, std::size_t bytes, std::string name) {
  const std::size_t lead = address_of(start) % alignment;
  Region& region =
      add({Space::pinned, std::move(name), address_of(start), bytes, address_of(start) - lead,
           lead + bytes, static_cast<std::byte*>(start) - lead});
  region.is_registered = region.starts_initialised = true;
  add_on_host(region);
  return region;
}

void Memory::release(Region& region) {
  region.freed = true;
  if (region.is_registered) {
    on_host_.erase(reach_end(region));
    return;
  }
  in_use_ -= region.capacity;
  if (region.is_on_host()) {
    host->discard(region.bytes, region.capacity);
  } else if (dense_bytes_ == 0) {
    std::free(region.bytes);
  }
}

Region* Memory::overlapping(Address start, std::size_t bytes) const {
  const auto next = on_host_.upper_bound(start);
  const bool overlaps = next != on_host_.end() && reach_start(*next->second) < start + bytes;
  return overlaps ? next->second : nullptr;
}

Region* Memory::nearest_to(std::size_t slot) const {
  for (std::size_t distance = 1; distance < slots_between_allocations / 2; ++distance) {
    for (const std::size_t other : {slot - distance, slot + distance}) {
      if (other < slots_.size() && slots_[other] != nullptr && !slots_[other]->freed)
        return slots_[other];
    }
  }
  return nullptr;
}

Region* Memory::find_on_host(Address address) const { return overlapping(address, 1); }

Region& Memory::add(Region region) {
  region.id = regions_.size();
  return regions_.emplace_back(std::move(region));
}

void Memory::add_on_host(Region& region) {
  on_host_[reach_end(region)] = &region;
  host_start_ = std::min(host_start_, reach_start(region));
  host_end_ = std::max(host_end_, reach_end(region));
}

// Slots are taken in turn, so a freed one is used again as late as can be.
bool Memory::place_on_device(Region& region) {
  constexpr Address slot = Address{1} << addresses::device_slot_bits;
  // Half a slot lies before the start, and half a slot and twice the size after the end.
  const std::size_t needed = (3 * region.capacity + slot + slot / 2) / slot;
  const auto is_free = [](const Region* user) { return user == nullptr || user->freed; };
  for (std::size_t tried = 0; tried < slots_.size() && needed < slots_.size() / 2; ++tried) {
    // Each lap starts one slot further on than the last.
    if (next_slot_ + needed + slots_between_allocations > slots_.size())
      next_slot_ = slots_between_allocations + ++laps_ % slots_between_allocations;
    const std::span span = std::span(slots_).subspan(next_slot_, needed);
    if (std::ranges::all_of(span, is_free)) {
      std::ranges::fill(span, &region);
      region.start = region.base = addresses::device + next_slot_ * slot + slot / 2;
      next_slot_ += needed + -needed % slots_between_allocations;
      return true;
    }
    ++next_slot_;
  }
  return false;
}

}  // namespace sim
