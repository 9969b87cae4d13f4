#include "common/simulator/runtime/traffic.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <span>
#include <tuple>

#include "common/simulator/runtime/ptx.hpp"

namespace sim {
namespace {

constexpr std::size_t words_per_sector = 8;
constexpr std::size_t banks = 32;
constexpr std::size_t merge_window = 64;  // how many requests ahead to look for a neighbour
constexpr std::size_t registers = 128;    // how many loaded values a thread may keep

struct Request {
  Place place;
  const Region* region;
  bool is_store;
  std::size_t width;                                     // 0 once merged or dropped
  std::array<std::uintptr_t, warp_size> addresses = {};  // 0 for an idle lane
};

// The k-th time that each lane passes a place makes that place's k-th request.
struct Passes {
  std::array<std::uint32_t, warp_size> by_lane = {};
  std::vector<std::size_t> requests;
};

SIM_STATE std::vector<Request> requests;
SIM_STATE std::map<std::tuple<Place, const Region*, bool>, Passes> passes;
SIM_STATE std::map<std::tuple<Place, const Region*, bool, std::size_t>, AccessSite> sites;
AccessWidths widths;

std::size_t widest(const Request& request) {
  return widths.of(request.region->space == Space::shared, request.is_store);
}

// The bytes that `other` touches in the aligned piece of `size` bytes around `first`'s addresses,
// as a mask; or 0 unless every lane agrees.
unsigned part_of_piece(const Request& first, const Request& other, std::size_t size) {
  if (other.width == 0 || other.region != first.region || other.is_store != first.is_store)
    return 0;
  std::size_t offset = size;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (first.addresses[lane] == 0 && other.addresses[lane] == 0) continue;
    const std::size_t here = other.addresses[lane] - first.addresses[lane] / size * size;
    if (here >= size || (offset != size && here != offset)) return 0;
    offset = here;
  }
  return offset + other.width <= size ? ((1u << other.width) - 1) << offset : 0;
}

// The source may read a float4 member by member where the machine makes one load. Merges the first
// request with those that complete it, provided that nvcc made accesses that wide in this kernel.
void merge_neighbours(std::span<Request> window) {
  Request& first = window.front();
  for (std::size_t size = widest(first); size > first.width; size /= 2) {
    if (part_of_piece(first, first, size) == 0) continue;
    unsigned covered = 0;
    for (const Request& other : window) covered |= part_of_piece(first, other, size);
    if (covered != (1u << size) - 1) continue;
    for (Request& other : window.subspan(1)) {
      if (part_of_piece(first, other, size) != 0) other.width = 0;
    }
    for (std::uintptr_t& address : first.addresses) address -= address % size;
    first.width = size;
  }
}

// nvcc keeps in a register what a thread has just loaded or stored, until a store may have changed
// it, so a source that names an element again does not load it again.
void drop_repeated_loads() {
  std::deque<const Request*> known;
  for (Request& request : requests) {
    const auto is_same = [&](const Request* earlier) {
      return earlier->width == request.width && earlier->addresses == request.addresses;
    };
    if (request.is_store) {
      known = {&request};
    } else if (std::ranges::any_of(known, is_same)) {
      request.width = 0;
    } else {
      if (known.size() == registers) known.pop_back();
      known.push_front(&request);
    }
  }
}

// Charges for `width` bytes at `offset` from each lane's address.
void charge(const Request& request, std::size_t offset, std::size_t width) {
  std::array<std::uintptr_t, warp_size> addresses = request.addresses;
  std::ranges::sort(addresses);
  std::size_t lanes = 0;
  std::size_t words = 0;
  std::size_t sectors = 0;
  std::array<std::size_t, banks> words_in_bank{};
  std::uintptr_t previous = 0;
  for (const std::uintptr_t address : addresses) {
    if (address == 0) continue;
    ++lanes;
    const std::uintptr_t last = (address + offset + width - 1) / 4;
    for (auto word = std::max((address + offset) / 4, previous + 1); word <= last;
         previous = word++) {
      ++words;
      ++words_in_bank[word % banks];
      sectors += word / words_per_sector != previous / words_per_sector ? 1 : 0;
    }
  }

  const bool shared = request.region->space == Space::shared;
  AccessSite& site = sites[{request.place, request.region, request.is_store, width}];
  if (site.requests++ == 0) {
    site = {request.place.trace(), request.region->name, shared, request.is_store, width, 1};
  }
  const std::size_t capacity = shared ? banks : words_per_sector;
  site.lanes += lanes;
  site.cost += shared ? std::ranges::max(words_in_bank) : sectors;
  site.ideal += (words + capacity - 1) / capacity;
}

}  // namespace

bool counting_traffic = false;

void restart_traffic(bool count) {
  counting_traffic = count;
  sites.clear();
}

void begin_kernel_traffic(const char* mangled_body) { widths = access_widths(mangled_body); }

void record_traffic(const Region& region, const char* address, std::size_t bytes, bool is_store,
                    Place place) {
  Passes& here = passes[{place, &region, is_store}];
  const int lane = actor % warp_size;
  const std::uint32_t pass = here.by_lane[lane]++;
  if (pass == here.requests.size()) {
    here.requests.push_back(requests.size());
    requests.push_back({place, &region, is_store, bytes});
  }
  requests[here.requests[pass]].addresses[lane] = reinterpret_cast<std::uintptr_t>(address);
}

void finish_warp_traffic() {
  drop_repeated_loads();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Request& request = requests[i];
    if (request.width == 0) continue;
    merge_neighbours(std::span(requests).subspan(i, std::min(merge_window, requests.size() - i)));
    // And the reverse: the copy of a loosely aligned struct is several accesses to the machine.
    const std::size_t width = std::min(std::bit_floor(request.width), widest(request));
    for (std::size_t offset = 0; offset < request.width; offset += width) {
      charge(request, offset, width);
    }
  }
  requests.clear();
  passes.clear();
}

std::vector<AccessSite> access_sites() {
  std::vector<AccessSite> result;
  result.reserve(sites.size());
  for (const auto& [key, site] : sites) result.push_back(site);
  return result;
}

}  // namespace sim
