#include "common/profiler/l2_cache.hpp"

#include <algorithm>
#include <cmath>

namespace profile {
namespace {

constexpr std::size_t most_operations_kept = 256;

double bytes_of(const std::vector<Footprint>& footprints) {
  double bytes = 0;
  for (const Footprint& footprint : footprints) bytes += footprint.bytes;
  return bytes;
}

// The share of `wanted` that lies in `held`, if each is spread evenly over its range.
double share_within(const Footprint& wanted, const Footprint& held) {
  const double common = std::min(wanted.end, held.end) - std::max(wanted.start, held.start);
  if (common <= 0) return 0;
  return std::min(common / (wanted.end - wanted.start),
                  common / (held.end - held.start) * held.bytes / wanted.bytes);
}

}  // namespace

// A cache does not evict strictly by age, so it loses data gradually.
double L2Cache::share_kept(double bytes) const {
  const double all_lost = std::max(gpu_.l2_bytes, 1.25 * gpu_.useful_l2_bytes());
  return std::clamp((all_lost - bytes) / (all_lost - gpu_.useful_l2_bytes()), 0.0, 1.0);
}

void L2Cache::fill(const std::vector<Footprint>& footprints) {
  if (bytes_of(footprints) == 0) return;
  // What is touched again moves to the front, and takes no more room than before.
  for (std::vector<Footprint>& operation : recent_) {
    for (Footprint& old : operation) {
      for (const Footprint& fresh : footprints)
        old.bytes *= old.bytes > 0 ? 1 - share_within(old, fresh) : 0;
    }
  }
  std::erase_if(recent_, [](const auto& operation) { return bytes_of(operation) < 1; });
  recent_.push_front(footprints);
  recent_.resize(std::min(recent_.size(), most_operations_kept));
}

std::vector<double> L2Cache::hits_for(const std::vector<Footprint>& footprints) const {
  std::vector<double> hits(footprints.size());
  double since = 0;
  for (const std::vector<Footprint>& operation : recent_) {
    since += bytes_of(operation);
    const double kept = share_kept(std::max(since, bytes_of(footprints)));
    if (kept == 0) break;
    for (std::size_t i = 0; i < hits.size(); ++i) {
      for (const Footprint& held : operation) hits[i] += kept * share_within(footprints[i], held);
    }
  }
  for (double& share : hits) share = std::round(100 * std::min(share, 1.0)) / 100;
  return hits;
}

std::vector<Footprint> footprints_of(const Measurement& measurement) {
  std::vector<Footprint> footprints;
  footprints.reserve(measurement.buffers.size());
  for (const BufferUse& use : measurement.buffers) footprints.push_back(use.footprint);
  return footprints;
}

void add_dram_traffic(const DeviceSpec& gpu, const std::vector<double>& hits,
                      Measurement& measurement) {
  for (std::size_t i = 0; const BufferUse& use : measurement.buffers) {
    // What the launch itself fetches again is partly still there.
    const double first = use.footprint.bytes / use.fetched;
    const double misses =
        first * (1 - hits[i++]) +
        (1 - first) * std::max(0.0, 1 - gpu.useful_l2_bytes() / use.footprint.bytes);
    for (const BufferUse::Traffic& traffic : use.traffic) {
      Counts& counts = measurement.lines[traffic.line].counts;
      counts.dram_bytes += misses * traffic.bytes;
      counts.dram_reads += misses * traffic.reads;
      counts.dram_cost += misses * traffic.cost;
    }
  }
}

}  // namespace profile
