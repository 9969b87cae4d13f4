// From a sample of blocks to the whole launch.
#include <cmath>

#include "common/simulator/plugins/probe/sampler.hpp"

namespace profile {
namespace {

// A larger launch is so many waves long that the order of its blocks hardly matters.
constexpr std::uint64_t most_blocks_listed = 1 << 20;
constexpr std::uint64_t last_blocks_kept_apart = 2048;

// Picks of nearly one size. Together they stand for every block that is nearest to that size.
struct Stratum {
  std::vector<std::size_t> picks = {};
  double size = 0;
  BlockRun block = {};
  bool has_written = false;
  double blocks = 0;  // that it stands for
  double total_size = 0;
};

class Extrapolator {
 public:
  Extrapolator(Meter& meter, const BlockSample& sample)
      : tallies_(meter.tallies()),
        sample_(sample),
        sizes_(sample.shape, sample.sizes, sample.order == Order::spread),
        weights_(sample.picks.size()) {
    result = {.lines = meter.lines(),
              .chain = sample.chain,
              .blocks_run = sample.picks.size(),
              .blocks_sized = sample.sizes.size(),
              .queue_length = sample.is_queue ? sim::volume(sample.shape) : 0,
              .uncertainty = 2 * sizes_.error(),
              .has_loaded_loops = meter.has_loaded_loops && sample.chain.kind == Chain::Kind::none,
              .has_skipped_loops = meter.has_skipped_loops(),
              .is_cut_short = sample.is_cut_short};
    form_strata();
    list_blocks();
    add_up_lines();
    find_busiest_address();
  }

  const std::vector<double>& weights() const { return weights_; }

  Measurement result;

 private:
  void form_strata() {
    std::multimap<double, std::size_t> by_size;
    for (const BlockSample::Pick& pick : sample_.picks) by_size.emplace(pick.size, by_size.size());
    double least = -1;
    for (const auto& [size, pick] : by_size) {
      if (size > 1.1 * least) least = size, strata_.emplace_back();
      strata_.back().picks.push_back(pick);
    }
    for (Stratum& stratum : strata_) {
      const double share = 1 / static_cast<double>(stratum.picks.size());
      for (const std::size_t pick : stratum.picks) {
        const BlockTally& tally = tallies_[sample_.picks[pick].tally];
        const double trips =
            (tally.cycles[1] - tally.cycles[0]) / (measured::dram_cycles - measured::l2_cycles);
        stratum.size += share * std::max(1.0, sample_.picks[pick].size);
        stratum.block.work += share * tally.instructions();
        stratum.block.trips += share * trips;
        stratum.block.cycles +=
            share * std::max(0.0, tally.cycles[0] - trips * measured::l2_cycles);
        stratum.has_written = stratum.has_written || tally.has_written;
      }
    }
  }

  Stratum& stratum_of(double size) {
    const auto above = std::ranges::lower_bound(strata_, size, {}, &Stratum::size);
    if (above == strata_.begin()) return *above;
    const auto below = std::prev(above);
    return above == strata_.end() || size * size < below->size * above->size ? *below : *above;
  }

  // The longest and the last blocks decide when a launch ends. The rest are merged.
  void list_blocks() {
    const std::uint64_t blocks = sim::volume(sample_.shape);
    const std::uint64_t listed = std::min(blocks, most_blocks_listed);
    const double each = static_cast<double>(blocks) / static_cast<double>(listed);
    const double merged = std::floor(static_cast<double>(blocks) / 1024);
    bool is_open = false;
    for (std::uint64_t i = 0; i < listed; ++i) {
      const double size =
          std::max(1.0, sizes_[listed == blocks ? i : (i + 1) * 2654435761 % blocks]);
      Stratum& stratum = stratum_of(size);
      stratum.blocks += each;
      stratum.total_size += each * size;
      if (stratum.has_written || size >= share_of_brief_block * strata_.back().size)
        result.working_blocks += each;

      const double scale = size / stratum.size;
      const BlockRun block{each, scale * stratum.block.work, scale * stratum.block.cycles,
                           scale * stratum.block.trips};
      const bool stays_apart = size > 4 * sizes_.mean() || listed - i <= last_blocks_kept_apart;
      BlockRun* run = result.runs.empty() ? nullptr : &result.runs.back();
      if (run != nullptr && (std::abs(block.work - run->work) < 0.03 * run->work ||
                             (is_open && !stays_apart && run->count < merged))) {
        run->count += each;
        for (double BlockRun::* part : {&BlockRun::work, &BlockRun::cycles, &BlockRun::trips})
          run->*part += (block.*part - run->*part) * each / run->count;
      } else {
        result.runs.push_back(block);
        is_open = !stays_apart;
      }
    }
  }

  void add_up_lines() {
    for (const Stratum& stratum : strata_) {
      // What every block does equally then comes out exactly.
      const double by_size = stratum.total_size / stratum.size;
      const double weight =
          std::abs(by_size - stratum.blocks) < 1e-3 * by_size ? stratum.blocks : by_size;
      for (const std::size_t pick : stratum.picks) {
        weights_[pick] = weight / static_cast<double>(stratum.picks.size());
        const BlockTally& tally = tallies_[sample_.picks[pick].tally];
        for (std::size_t line = 0; line < tally.lines.size(); ++line)
          result.lines[line].counts.add(tally.lines[line], weights_[pick]);
      }
    }
  }

  // An address that only a few of the picks have used is taken to be those blocks' own.
  void find_busiest_address() {
    struct Queue {
      double seen = 0;
      double total = 0;
      std::size_t picks = 0;
    };
    std::map<std::uint64_t, Queue> queues;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      for (const auto& [address, cycles] : tallies_[sample_.picks[i].tally].atomic_cycles) {
        Queue& queue = queues[address];
        queue = {queue.seen + cycles, queue.total + weights_[i] * cycles, queue.picks + 1};
      }
    }
    for (const auto& [address, queue] : queues) {
      const bool is_common = queue.picks > 1 + weights_.size() / 32;
      result.busiest_address_cycles =
          std::max(result.busiest_address_cycles, is_common ? queue.total : queue.seen);
    }
  }

  const std::deque<BlockTally>& tallies_;
  const BlockSample& sample_;
  BlockSizes sizes_;
  std::vector<Stratum> strata_;  // by size
  std::vector<double> weights_;  // how many blocks each pick stands for
};

}  // namespace

Measurement extrapolate(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
                        const BlockSample& sample) {
  Extrapolator whole(meter, sample);
  extrapolate_buffers(gpu, grid, meter, sample, whole.weights(), whole.result);
  if (sample.is_queue)
    whole.result.working_blocks = std::min(whole.result.working_blocks,
                                           static_cast<double>(sim::volume(grid.operation->grid)));
  whole.result.timeline = meter.timeline();
  return whole.result;
}

}  // namespace profile
