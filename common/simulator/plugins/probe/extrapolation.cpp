// From a sample of blocks to the whole launch.
#include "common/simulator/plugins/probe/sampler.hpp"

namespace profile {
namespace {

constexpr std::size_t least_even_picks = 16;

struct DramTraffic {
  double bytes = 0;
  double cost = 0;
};

DramTraffic traffic_of(const Fetch& fetch) {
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
  return {read + written, (read + written) * penalty};
}

class Extrapolator {
 public:
  Extrapolator(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
               const BlockSample& sample)
      : gpu_(gpu), grid_(grid), tallies_(meter.tallies()), sample_(sample) {
    result_ = {.lines = meter.lines(),
               .blocks_run = sample.picks.size(),
               .has_skipped_loops = meter.has_skipped_loops(),
               .is_cut_short = sample.is_cut_short};
    weigh_picks();
  }

  Measurement run() {
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const BlockTally& tally = tallies_[sample_.picks[i].tally];
      for (std::size_t line = 0; line < tally.lines.size(); ++line)
        result_.lines[line].counts.add(tally.lines[line], weights_[i]);
      result_.slowest_block_cycles = std::max(result_.slowest_block_cycles, tally.cycles);
    }
    add_dram_traffic();
    find_busiest_address();
    return result_;
  }

 private:
  // The long blocks also stand for those that were abandoned.
  void weigh_picks() {
    std::vector<double> work;
    work.reserve(sample_.picks.size());
    for (const BlockSample::Pick& pick : sample_.picks)
      work.push_back(tallies_[pick.tally].instructions());
    const auto is_long = [least = share_of_brief_block * std::ranges::max(work)](double amount) {
      return amount >= least;
    };
    const auto long_ones = static_cast<double>(std::ranges::count_if(work, is_long));
    const double each = static_cast<double>(sim::volume(grid_.operation->grid)) /
                        static_cast<double>(work.size() + sample_.abandoned);
    result_.working_blocks = each * (long_ones + static_cast<double>(sample_.abandoned));
    for (std::size_t i = 0; i < work.size(); ++i) {
      weights_.push_back(is_long(work[i]) ? result_.working_blocks / long_ones : each);
      result_.block_cycles +=
          weights_[i] * tallies_[sample_.picks[i].tally].cycles / result_.working_blocks;
    }
  }

  // A piece that the neighbour along a side has just fetched is paid for once along that side.
  double share_paid(const BlockSample::Pick& pick, const Fetch& fetch,
                    double bytes_of_block) const {
    const dim3 shape = grid_.operation->grid;
    double share = 1;
    double distance = 1;
    for (std::size_t side = 0; const double length : {shape.x, shape.y, shape.z}) {
      const std::optional<std::size_t> neighbour = pick.neighbours[side++];
      const bool is_recent = distance <= static_cast<double>(grid_.most_resident_blocks) ||
                             distance * bytes_of_block <= gpu_.useful_l2_bytes();
      if (neighbour && is_recent && tallies_[*neighbour].cache.has_touched(fetch.piece))
        share /= length;
      distance *= length;
    }
    return share;
  }

  void add_dram_traffic() {
    struct Use {
      std::map<std::size_t, DramTraffic> by_line;
      double fetched = 0;  // the bytes of its pieces, whatever is done with them
      std::uint64_t lowest = UINT64_MAX;
      std::uint64_t highest = 0;
    };
    std::map<const sim::Region*, Use> uses;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const std::vector<Fetch>& fetches = tallies_[sample_.picks[i].tally].cache.fetches();
      for (const Fetch& fetch : fetches) {
        const double times =
            weights_[i] * fetch.weight *
            share_paid(sample_.picks[i], fetch, static_cast<double>(fetches.size()) * piece_bytes);
        Use& use = uses[fetch.region];
        use.fetched += times * piece_bytes;
        use.lowest = std::min(use.lowest, fetch.piece);
        use.highest = std::max(use.highest, fetch.piece);
        use.by_line[fetch.line].bytes += times * traffic_of(fetch).bytes;
        use.by_line[fetch.line].cost += times * traffic_of(fetch).cost;
      }
    }

    // A kernel may use only part of a buffer. A sample shows which, if it lies evenly over that
    // part.
    const auto size_in_use = [&](const sim::Region* region, const Use& use) {
      const auto whole = static_cast<double>(region->size);
      const bool is_even = weights_.size() >= least_even_picks && !result_.has_skipped_loops;
      return is_even ? std::min(whole, 1.05 * piece_bytes *
                                           static_cast<double>(use.highest - use.lowest + 1))
                     : whole;
    };

    // What fits in L2 is taken to be there already, from the launch before.
    double footprint = 0;
    for (const auto& [region, use] : uses)
      footprint += std::min(use.fetched, size_in_use(region, use));
    if (footprint <= gpu_.useful_l2_bytes()) return;
    for (const auto& [region, use] : uses) {
      // A buffer that is fetched more than once is partly still in L2.
      const double size = size_in_use(region, use);
      const double again = std::max(0.0, 1 - size / use.fetched);
      const double kept = 1 - again * std::min(1.0, gpu_.useful_l2_bytes() / size);
      for (const auto& [line, traffic] : use.by_line) {
        result_.lines[line].counts.dram_bytes += kept * traffic.bytes;
        result_.lines[line].counts.dram_cost += kept * traffic.cost;
      }
    }
  }

  // An address that only one pick has used is taken to be that block's own.
  void find_busiest_address() {
    std::map<std::uint64_t, double> totals;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      for (const auto& [address, cycles] : tallies_[sample_.picks[i].tally].atomic_cycles) {
        const bool is_shared = totals.contains(address);
        const double total = totals[address] += weights_[i] * cycles;
        result_.busiest_address_cycles =
            std::max(result_.busiest_address_cycles, is_shared ? total : cycles);
      }
    }
  }

  const DeviceSpec& gpu_;
  const sim::Grid& grid_;
  const std::deque<BlockTally>& tallies_;
  const BlockSample& sample_;
  std::vector<double> weights_;  // how many blocks each pick stands for
  Measurement result_;
};

}  // namespace

Measurement extrapolate(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
                        const BlockSample& sample) {
  return Extrapolator(gpu, grid, meter, sample).run();
}

}  // namespace profile
