// From what a sample of blocks fetches to what the whole launch does with each buffer.
#include "common/simulator/plugins/probe/sampler.hpp"

namespace profile {
namespace {

BufferUse::Traffic traffic_of(const Fetch& fetch) {
  double read = fetch.is_read ? piece_bytes : 0;
  double written = 0;
  bool is_partial = false;
  for (const std::uint64_t mask : {fetch.written & UINT32_MAX, fetch.written >> sector_bytes}) {
    written += mask != 0 ? sector_bytes : 0;
    if (mask == 0 || mask == UINT32_MAX || fetch.is_read) continue;
    read += sector_bytes;  // for the rest of the sector
    is_partial = true;
  }
  const double penalty = !fetch.is_scattered ? 1
                         : is_partial        ? measured::cost_of_scattered_write
                                             : measured::cost_of_scattered_read;
  return {fetch.line, read + written, fetch.is_read ? read : 0, (read + written) * penalty};
}

// A piece that the neighbour along a side has just fetched is paid for once along that side.
double share_paid(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter, dim3 shape,
                  const BlockSample::Pick& pick, const Fetch& fetch) {
  if (!pick.neighbours) return 1;
  const auto bytes_of_block =
      static_cast<double>(meter.tallies()[pick.tally].cache.fetches().size() * piece_bytes);
  double share = 1;
  double distance = 1;
  for (std::size_t side = 0; const double length : {shape.x, shape.y, shape.z}) {
    const std::optional<std::size_t> neighbour = pick.neighbours->at(side++);
    const bool is_recent = distance <= static_cast<double>(grid.most_resident_blocks) ||
                           distance * bytes_of_block <= gpu.useful_l2_bytes();
    if (neighbour && is_recent && meter.tallies()[*neighbour].cache.has_touched(fetch.piece))
      share /= length;
    distance *= length;
  }
  return share;
}

struct FetchesOfLine {
  BufferUse::Traffic traffic = {};
  double bytes = 0;     // of the pieces, whatever is done with them
  double compared = 0;  // those of the picks that have neighbours
  double paid = 0;      // those of these that no neighbour has fetched
  double l2_cost_of_reads = 0;
};

struct FetchesOfBuffer {
  std::map<std::size_t, FetchesOfLine> lines;
  std::uint64_t lowest = UINT64_MAX;
  std::uint64_t highest = 0;
  bool is_written = false;
};

}  // namespace

void extrapolate_buffers(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
                         const BlockSample& sample, const std::vector<double>& weights,
                         Measurement& result) {
  std::map<const sim::Region*, FetchesOfBuffer> buffers;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const BlockSample::Pick& pick = sample.picks[i];
    const BlockTally& tally = meter.tallies()[pick.tally];
    for (const Fetch& fetch : tally.cache.fetches()) {
      FetchesOfBuffer& buffer = buffers[fetch.region];
      buffer.lowest = std::min(buffer.lowest, fetch.piece);
      buffer.highest = std::max(buffer.highest, fetch.piece);
      buffer.is_written = buffer.is_written || fetch.written != 0;
      FetchesOfLine& line = buffer.lines[fetch.line];
      const double times = weights[i] * fetch.weight;
      const BufferUse::Traffic traffic = traffic_of(fetch);
      line.bytes += times * piece_bytes;
      line.traffic = {fetch.line, line.traffic.bytes + times * traffic.bytes,
                      line.traffic.reads + times * traffic.reads,
                      line.traffic.cost + times * traffic.cost};
      if (!pick.neighbours) continue;
      line.compared += times;
      line.paid += times * share_paid(gpu, grid, meter, sample.shape, pick, fetch);
    }
    for (const auto& [place, cost] : tally.l2_cost_of_reads)
      buffers[place.first].lines[place.second].l2_cost_of_reads += weights[i] * cost;
  }

  for (const auto& [region, buffer] : buffers) {
    BufferUse& use = result.buffers.emplace_back();
    double by_all_blocks = 0;
    for (const auto& [number, line] : buffer.lines) {
      const double paid = line.compared > 0 ? line.paid / line.compared : 1;
      by_all_blocks += line.bytes;
      use.fetched += paid * line.bytes;
      use.traffic.push_back(
          {number, paid * line.traffic.bytes, paid * line.traffic.reads, paid * line.traffic.cost});
    }
    // A kernel may use only part of a buffer. A sample that is spread over the grid shows which.
    const bool shows_end = sample.order == Order::spread && !sample.is_cut_short;
    const auto start = static_cast<double>(buffer.lowest * piece_bytes);
    const auto end = static_cast<double>(shows_end ? (buffer.highest + 1) * piece_bytes
                                                   : region->start + region->size);
    use.footprint = {start, end, std::min(use.fetched, end - start)};

    // Each block was measured with an empty L1, but a small table stays there for the next.
    const double size = use.footprint.bytes;
    const double hits = buffer.is_written
                            ? 0
                            : std::min(1.0, 0.5 * meter.l1_bytes() / size) *
                                  std::max(0.0, 1 - size * gpu.multiprocessors / by_all_blocks);
    for (const auto& [number, line] : buffer.lines)
      result.lines[number].counts.l2_cost -= hits * line.l2_cost_of_reads;
  }
}

}  // namespace profile
