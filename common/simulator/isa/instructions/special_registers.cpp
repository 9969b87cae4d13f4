#include "common/simulator/isa/instructions/special_registers.hpp"

#include <map>

#include "common/simulator/engine/block.hpp"
#include "common/simulator/isa/instructions/compute.hpp"

namespace sim {
namespace {

// Time passes only when it is asked for, so a loop that waits for a clock is soon done.
constexpr u64 nanoseconds_per_reading = 100;

u64 read_clock(Warp& warp) { return warp.nanoseconds += nanoseconds_per_reading; }
const Grid& grid_of(const Warp& warp) { return warp.block().grid(); }
const Operation& launch_of(const Warp& warp) { return *grid_of(warp).operation; }

using OfWarp = u64 (*)(Warp&);
const std::map<std::string_view, OfWarp>& warp_values() {
  static const auto& values = *new std::map<std::string_view, OfWarp>{
      {"%ntid.x", [](Warp& warp) -> u64 { return launch_of(warp).block.x; }},
      {"%ntid.y", [](Warp& warp) -> u64 { return launch_of(warp).block.y; }},
      {"%ntid.z", [](Warp& warp) -> u64 { return launch_of(warp).block.z; }},
      {"%nctaid.x", [](Warp& warp) -> u64 { return launch_of(warp).grid.x; }},
      {"%nctaid.y", [](Warp& warp) -> u64 { return launch_of(warp).grid.y; }},
      {"%nctaid.z", [](Warp& warp) -> u64 { return launch_of(warp).grid.z; }},
      {"%ctaid.x", [](Warp& warp) -> u64 { return warp.block().index().x; }},
      {"%ctaid.y", [](Warp& warp) -> u64 { return warp.block().index().y; }},
      {"%ctaid.z", [](Warp& warp) -> u64 { return warp.block().index().z; }},
      {"%cluster_ctarank", [](Warp& warp) -> u64 { return warp.block().rank(); }},
      {"%cluster_nctarank", [](Warp& warp) { return volume(launch_of(warp).cluster); }},
      {"%is_explicit_cluster",
       [](Warp& warp) -> u64 { return grid_of(warp).has_explicit_cluster; }},
      {"%gridid", [](Warp& warp) -> u64 { return launch_of(warp).id; }},
      {"WARP_SZ", [](Warp&) -> u64 { return warp_size; }},
      {"%warpid", [](Warp& warp) -> u64 { return warp.index(); }},
      {"%nwarpid", [](Warp&) -> u64 { return 64; }},
      {"%smid",
       [](Warp& warp) -> u64 { return warp.block().slot() % grid_of(warp).multiprocessors; }},
      {"%nsmid", [](Warp& warp) -> u64 { return grid_of(warp).multiprocessors; }},
      {"%clock", read_clock},
      {"%clock64", read_clock},
      {"%clock_hi", [](Warp& warp) { return read_clock(warp) >> 32; }},
      {"%globaltimer", read_clock},
      {"%globaltimer_lo", read_clock},
      {"%globaltimer_hi", [](Warp& warp) { return read_clock(warp) >> 32; }},
      {"%dynamic_smem_size", [](Warp& warp) -> u64 { return grid_of(warp).dynamic_shared_bytes; }},
      {"%total_smem_size",
       [](Warp& warp) -> u64 { return grid_of(warp).kernel->dynamic_shared().capacity; }},
      // Cooperative groups find the grid's barrier through these.
      {"%envreg1", [](Warp& warp) { return grid_of(warp).grid_barrier >> 32; }},
      {"%envreg2", [](Warp& warp) { return grid_of(warp).grid_barrier & UINT32_MAX; }}};
  return values;
}

using OfLane = u32 (*)(u32);
const std::map<std::string_view, OfLane>& lane_values() {
  static const auto& values = *new std::map<std::string_view, OfLane>{
      {"%laneid", [](u32 lane) { return lane; }},
      {"%lanemask_eq", [](u32 lane) { return 1U << lane; }},
      {"%lanemask_lt", [](u32 lane) { return (1U << lane) - 1; }},
      {"%lanemask_le", [](u32 lane) { return (2U << lane) - 1; }},
      {"%lanemask_ge", [](u32 lane) { return all_lanes << lane; }},
      {"%lanemask_gt", [](u32 lane) { return all_lanes << lane << 1; }}};
  return values;
}

// These have an x, a y and a z.
using OfAxis = u32 (*)(u32 block, u32 grid, u32 cluster);
const std::map<std::string_view, OfAxis>& cluster_values() {
  static const auto& values = *new std::map<std::string_view, OfAxis>{
      {"%clusterid", [](u32 block, u32, u32 cluster) { return block / cluster; }},
      {"%nclusterid", [](u32, u32 grid, u32 cluster) { return grid / cluster; }},
      {"%cluster_ctaid", [](u32 block, u32, u32 cluster) { return block % cluster; }},
      {"%cluster_nctaid", [](u32, u32, u32 cluster) { return cluster; }}};
  return values;
}

template <typename T>
void read_into(Decoder& decoder, std::string_view name, Register<T> target) {
  if (name == "%tid.x" || name == "%tid.y" || name == "%tid.z") {
    decoder.emit_vectorised([target, axis = name.back() - 'x'](Warp& warp, Lanes lanes) {
      const u32* indices = &grid_of(warp).thread_index[axis][std::size_t{warp_size} * warp.index()];
      warp.registers.set(target, lanes, [indices](int lane) { return indices[lane]; });
    });
  } else if (const auto same = warp_values().find(name); same != warp_values().end()) {
    decoder.emit_vectorised([target, read = same->second](Warp& warp, Lanes lanes) {
      warp.registers.set(target, lanes, [all = read(warp)](int) { return all; });
    });
  } else if (const auto own = lane_values().find(name); own != lane_values().end()) {
    PerLane<u32> values{};
    for (int lane = 0; lane < warp_size; ++lane) values[lane] = own->second(lane);
    decoder.emit_vectorised([target, values](Warp& warp, Lanes lanes) {
      warp.registers.set(target, lanes, [&](int lane) { return values[lane]; });
    });
  } else if (const auto side = cluster_values().find(name.substr(0, name.find('.')));
             side != cluster_values().end()) {
    decoder.emit([target, read = side->second, axis = name.back()](Warp& warp, Lanes lanes) {
      const auto along = [&](dim3 shape) {
        return axis == 'x' ? shape.x : axis == 'y' ? shape.y : shape.z;
      };
      const u32 all = read(along(warp.block().index()), along(launch_of(warp).grid),
                           along(launch_of(warp).cluster));
      warp.registers.set(target, lanes, [all](int) { return all; });
    });
  } else {
    throw ptx::Error(decoder.line(), std::string(name));
  }
}

}  // namespace

void read_special_register(Decoder& decoder, std::string_view name, Row target) {
  if (target.bank == Bank::wide) return read_into(decoder, name, Register<u64>{target});
  read_into(decoder, name, Register<u32>{target});
}

}  // namespace sim
