#include "common/simulator/engine/access.hpp"

#include "common/simulator/engine/cluster.hpp"
#include "common/simulator/engine/memory/periodic_contents.hpp"

namespace sim {
namespace {

using Fault = StrayAccess::Fault;
using Pattern = Access::Pattern;

constexpr int work_of_access = 8;

// Whether every lane's address is aligned and at most `reach` past `start`, and their pattern if
// so.
SIM_VECTORISED std::optional<Pattern> classify(const PerLane<Address>& addresses, Lanes lanes,
                                               Address start, std::uint64_t reach,
                                               std::uint32_t width) {
  const int first = first_of(lanes);
  const Address same = addresses[first];
  Address next = same - Address{width} * first;
  Address outside = 0;
  Address not_uniform = 0;
  Address not_contiguous = 0;
  const auto visit = [&](Address address, Address is_active) {
    outside |= ((address - start) | (reach - (address - start))) & is_active;  // in the top bit
    not_uniform |= (address ^ same) & is_active;
    not_contiguous |= (address ^ next) & is_active;
    next += width;
  };
  if (lanes == all_lanes) {
    for (const Address address : addresses) visit(address, ~Address{0});
  } else {
    for (int lane = 0; lane < warp_size; ++lane) {
      visit(addresses[lane], (lanes & lane_bit[lane]) != 0 ? ~Address{0} : 0);
    }
  }
  if (outside >> 63 != 0 || ((same | not_uniform) & (width - 1)) != 0) return std::nullopt;
  if (not_uniform == 0) return Pattern::uniform;
  const bool has_gaps = ((lanes >> first) & ((lanes >> first) + 1)) != 0;
  return not_contiguous == 0 && !has_gaps ? Pattern::contiguous : Pattern::scattered;
}

// Where the region starts for this address. A local variable is in many frames.
Address start_for(const Region& region, Address address) {
  if (region.space != Space::local) return region.start;
  return region.start + addresses::in_frame(addresses::frame_of(address));
}

bool is_read_only(const Region& region) { return region.space == Space::constant; }

// Calls `use` with the width, as a constant if it is a usual one. A copy then needs no call.
template <typename Use>
void with_width(std::uint32_t width, Use use) {
  if (width == 16) return use(std::integral_constant<std::size_t, 16>());
  if (width == 8) return use(std::integral_constant<std::size_t, 8>());
  if (width == 4) return use(std::integral_constant<std::size_t, 4>());
  if (width == 2) return use(std::integral_constant<std::size_t, 2>());
  use(width);
}

}  // namespace

const Region* WarpAccess::find(Address address) {
  const Kernel& kernel = *warp_.block().grid().kernel;
  if (addresses::is_shared(address)) return warp_.block().shared_variable_at(address);
  if (addresses::is_local(address)) {
    if (addresses::frame_of(address) > warp_.present_call().frame) return nullptr;
    const std::size_t number = addresses::variable_of(address);
    return number < kernel.local_variables.size() ? &kernel.local_variables[number] : nullptr;
  }
  return warp_.context().memory.find(address);
}

Actor WarpAccess::actor() const {
  if (work_ != nullptr) return work_->by;
  Actor actor = warp_.actor();
  if (site_ != nullptr) actor.site = site_;
  return actor;
}

bool WarpAccess::is_good(const Region* region, int lane) const {
  if (region == nullptr || (addresses[lane] & (width_ - 1)) != 0) return false;
  if (kind_.writes && is_read_only(*region)) return false;
  return region->holds(addresses[lane] - start_for(*region, addresses[lane]) + region->start,
                       width_);
}

Part WarpAccess::take_part(Lanes& left) {
  const int first = first_of(left);
  const Region* region = find(addresses[first]);
  if (!is_good(region, first)) {
    if (warp_.block().rank_of_window(addresses[first])) return take_remote_part(left);
    reject(region, first);
    left &= ~lane_bit[first];
    return {.lanes = lane_bit[first]};
  }
  const Address start = start_for(*region, addresses[first]);
  const std::uint64_t reach = region->size - width_;
  Part part{region, left, Pattern::uniform,
            region->space == Space::shared ? warp_.block().shared_memory() : region->bytes,
            &warp_.block()};
  if (left != lane_bit[first]) {
    std::optional<Pattern> pattern = classify(addresses, left, start, reach, width_);
    if (!pattern) {
      for (const int lane : EachLane{left}) {
        const bool fits = addresses[lane] - start <= reach && addresses[lane] % width_ == 0;
        if (!fits) part.lanes &= ~lane_bit[lane];
      }
      pattern = classify(addresses, part.lanes, start, reach, width_);
    }
    part.pattern = pattern.value_or(Pattern::scattered);
  }
  left &= ~part.lanes;
  if (region->contents) {
    for (const int lane : EachLane{part.lanes}) region->contents->provide(addresses[lane], width_);
  }
  return part;
}

Part WarpAccess::take_remote_part(Lanes& left) {
  const int first = first_of(left);
  const std::optional<std::size_t> rank = warp_.block().rank_of_window(addresses[first]);
  std::deque<Block>& blocks = warp_.block().cluster().blocks();
  if (rank >= blocks.size()) {
    warp_.fault({actor(), first, Problem::no_such_rank, {rank.value_or(0), blocks.size()}},
                cudaErrorLaunchFailure);
  }
  Block& home = blocks[rank.value_or(0)];
  const Address distance = (home.rank() + 1) * home.grid().kernel->shared_window();
  Lanes there = 0;
  for (const int lane : EachLane{left}) {
    if (home.rank_of_window(addresses[lane]) != rank) continue;
    addresses[lane] -= distance;
    there |= lane_bit[lane];
  }
  Part part = take_part(there);
  for (const int lane : EachLane{there}) addresses[lane] += distance;
  left &= ~part.lanes;
  if (part.memory != nullptr) part.memory = home.shared_memory();
  part.home = &home;
  return part;
}

void WarpAccess::reject(const Region* region, int lane) {
  // This is slow, and a loop that has left its array may go on for billions of turns.
  constexpr std::uint64_t work_of_stray_access = 100;
  warp_.context().progress.work += work_of_stray_access;
  Address address = addresses[lane];
  Fault fault = Fault::outside;
  if (region != nullptr && !region->freed) {
    if (address % width_ != 0) fault = Fault::misaligned;
    if (kind_.writes && is_read_only(*region)) fault = Fault::read_only;
    address += region->start - start_for(*region, address);
  }
  warp_.context().observers.tell<&Observer::on_stray_access>(
      StrayAccess{actor(), lane, kind_, fault, region, address, width_});
  if (fault == Fault::misaligned) throw KernelStopped{cudaErrorMisalignedAddress};
  if (region == nullptr || region->freed || fault == Fault::read_only) {
    throw KernelStopped{cudaErrorIllegalAddress};
  }
}

void WarpAccess::tell(const Part& part, Lanes changed, const AccessKind& kind) {
  if (part.memory == nullptr || part.region->space == Space::parameter) return;
  warp_.context().progress.work += part.pattern == Pattern::scattered
                                       ? work_of_access + 2 * std::popcount(part.lanes)
                                       : work_of_access;
  Grid& grid = warp_.block().grid();
  grid.changes += changed != 0 ? 1 : 0;
  if (kind.reads && changed == 0 && kind.strength != AccessKind::Strength::weak) {
    std::uint64_t hash = 0;
    for (const int lane : EachLane{part.lanes}) {
      std::uint64_t value = 0;
      std::memcpy(&value, pointer(part, lane), std::min<std::size_t>(width_, sizeof value));
      hash = hash * 31 + addresses[lane] + value * 0x9e3779b97f4a7c15;
    }
    warp_.note_poll(hash);
    grid.polls_host_memory = grid.polls_host_memory || part.region->is_on_host();
  }
  const Actor by = actor();
  warp_.context().observers.tell<&Observer::on_access>(
      Access{by, kind, part.region, part.lanes, changed, width_, part.pattern, addresses.data(),
             part.memory, work_, static_cast<int>(part.home->slot() - by.slot)});
}

void WarpAccess::load(Lanes lanes, void* values, std::size_t stride) {
  const auto value_of = [=](int lane) { return static_cast<std::byte*>(values) + lane * stride; };
  while (lanes != 0) {
    const Part part = take_part(lanes);
    if (part.memory != nullptr) {
      with_width(width_, [&](auto width) {
        for (const int lane : EachLane{part.lanes})
          std::memcpy(value_of(lane), pointer(part, lane), width);
      });
    } else if (part.region != nullptr) {
      for (const int lane : EachLane{part.lanes})
        warp_.stack.read(place_in_stack(lane), lane, {value_of(lane), width_});
    } else {
      for (const int lane : EachLane{part.lanes}) {
        for (std::uint32_t i = 0; i < width_; ++i)
          value_of(lane)[i] = std::byte(poison_bits >> i % 8 * 8);
      }
    }
    tell(part);
  }
}

void WarpAccess::store(Lanes lanes, const void* values, std::size_t stride) {
  const auto value_of = [=](int lane) {
    return static_cast<const std::byte*>(values) + lane * stride;
  };
  while (lanes != 0) {
    const Part part = take_part(lanes);
    Lanes changed = 0;
    if (part.memory != nullptr) {
      with_width(width_, [&](auto width) {
        for (const int lane : EachLane{part.lanes}) {
          changed |= Lanes{std::memcmp(pointer(part, lane), value_of(lane), width) != 0} << lane;
          std::memcpy(pointer(part, lane), value_of(lane), width);
        }
      });
    } else if (part.region != nullptr) {
      for (const int lane : EachLane{part.lanes})
        warp_.stack.write(place_in_stack(lane), lane, {value_of(lane), width_});
    }
    tell(part, changed);
  }
}

}  // namespace sim
