// Instructions, loops and barriers. Memory is in meter_accesses.cpp.
#include "common/simulator/plugins/probe/meter.hpp"

#include "common/simulator/engine/block.hpp"

namespace profile {
namespace {

constexpr double cycles_of_barrier = 25;
constexpr double schedulers = 4;  // in a multiprocessor, each with a quarter of every unit

}  // namespace

bool is_run_in_full(const sim::Grid& grid) {
  return grid.kernel->uses_async_proxy || sim::volume(grid.operation->cluster) > 1;
}

double BlockTally::instructions() const {
  double sum = 0;
  for (const Counts& counts : lines) sum += counts.instructions;
  return sum;
}

Meter::Meter(const DeviceSpec& gpu, const sim::Grid& grid)
    : gpu_(gpu),
      warps_in_block_((sim::volume(grid.operation->block) + sim::warp_size - 1) / sim::warp_size),
      follows_named_barriers_(is_run_in_full(grid)) {
  const double warps = static_cast<double>(warps_in_block_);
  const double resident = std::min<double>(
      {static_cast<double>(sim::volume(grid.operation->grid)),
       static_cast<double>(grid.most_resident_blocks),
       gpu.multiprocessors * gpu.architecture.most_threads / (warps * sim::warp_size)});
  const double on_each = std::ceil(resident / gpu.multiprocessors);
  const double shared = std::min(
      gpu.architecture.shared_bytes,
      on_each * static_cast<double>(grid.kernel->static_shared_bytes + grid.dynamic_shared_bytes));
  l1_bytes_ = gpu.architecture.l1_bytes - shared;
  reach_ = {l1_bytes_ / sector_bytes / (on_each * warps),
            gpu.useful_l2_bytes() / sector_bytes / (resident * warps)};
}

void Meter::on_block_start(const sim::BlockStart& start) {
  if (start.slot == blocks_.size()) blocks_.emplace_back();
  ResidentBlock& block = blocks_[start.slot];
  end_block(block);
  tallies_.push_back({start.block, BlockCache(reach_)});
  block = {&tallies_.back(), tallies_.size() - 1, std::vector<WarpState>(warps_in_block_)};
  latest_ = block.tally;
}

void Meter::end_block(const ResidentBlock& block) {
  for (int index = 0; const WarpState& warp : block.warps) {
    block.tally->cycles = later_of(block.tally->cycles, warp.clock.now());
    if (block.ordinal == 0) history_.add_end(index++, warp.clock.now()[0]);
  }
  for (std::size_t site = 0; site < block.runs.size(); ++site) {
    const auto [warps, lanes, cycles] = block.runs[site];
    if (warps == 0) continue;
    Counts counts = statements_[site].cost->counts;
    counts.idle_instructions = counts.instructions * (1 - lanes / warps / sim::warp_size);
    for (double* of_lane : {&counts.float_operations, &counts.double_operations,
                            &counts.tensor_operations, &counts.tensor_cost, &counts.warpgroup_cost})
      *of_lane *= lanes / warps;
    counts.warp_cycles = cycles / warps;
    counts_in(*block.tally, statements_[site].line).add(counts, warps);
  }
}

void Meter::end_blocks() {
  for (const ResidentBlock& block : blocks_) end_block(block);
  blocks_.clear();
}

void Meter::count_steps(std::size_t slot, std::uint64_t steps) {
  latest_ = blocks_[slot].tally;
  blocks_[slot].tally->steps += steps;
  steps_ += steps;
}

Meter::WarpState& Meter::state_of(const sim::Warp& warp) {
  return blocks_[warp.block().slot()].warps[warp.index()];
}

std::size_t Meter::line_of(const sim::Site& site, const Cost& cost) {
  if (site.id >= statements_.size()) statements_.resize(site.id + 256);
  if (statements_[site.id].cost != nullptr) return statements_[site.id].line;
  const auto [entry, is_new] = line_by_trace_.try_emplace(site.trace, lines_.size());
  if (is_new) {
    Line& line = lines_.emplace_back();
    for (const sim::Frame& frame : site.trace) line.trace.emplace_back(frame.file, frame.line);
    wastes_.push_back(-1);
  }
  lines_[entry->second].ptx.emplace_back(cost.statement->line, cost.statement->text);
  statements_[site.id] = {&cost, entry->second};
  return entry->second;
}

Counts& Meter::counts_in(BlockTally& tally, std::size_t line) {
  if (line >= tally.lines.size()) tally.lines.resize(lines_.size());
  return tally.lines[line];
}

double Meter::cycles_to_issue(const Cost& cost) const {
  const Counts& each = cost.counts;
  const Architecture& rates = gpu_.architecture;
  if (cost.statement->name() == "wgmma") return each.instructions;  // it runs in the background
  const double per_unit = sim::warp_size * schedulers;
  return std::max({each.instructions, each.special_instructions * per_unit / 16,
                   each.double_instructions * per_unit / rates.double_rate,
                   each.tensor_cost / 2 * per_unit / (rates.tensor_rate * rates.share_for_mma)});
}

void Meter::step(sim::Warp& warp, sim::Lanes active, const Cost& cost, std::size_t first_register,
                 double cycles_to_issue) {
  const sim::Actor actor = warp.actor();
  cost_ = &cost;
  first_register_ = first_register;
  line_ = line_of(*actor.site, cost);
  running_ = &warp;
  block_ = &blocks_[actor.slot];
  warp_ = &block_->warps[actor.warp];
  latest_ = block_->tally;
  ++block_->tally->steps;
  ++steps_;
  warp_->line = line_;
  // A card puts a warp to sleep in its wait, so the times that it polls here cost nothing.
  is_polling_ = follows_named_barriers_ && (warp.async.polling & active) != 0;
  if (is_polling_) return;
  if (cost.role == Cost::Role::branches || cost.role == Cost::Role::stores)
    warp_->wide_loads.clear();

  const double before = warp_->clock.now()[0];
  warp_->clock.issue(cost, first_register, cycles_to_issue);
  if (actor.site->id >= block_->runs.size()) block_->runs.resize(statements_.size());
  Runs& runs = block_->runs[actor.site->id];
  runs.warps += warp_->weight;
  runs.lanes += warp_->weight * (active == sim::all_lanes ? sim::warp_size : std::popcount(active));
  runs.cycles += warp_->weight * (warp_->clock.now()[0] - before);
}

LoopWatch& Meter::watch(const sim::Warp& warp, std::size_t loop) {
  return state_of(warp).loops[loop];
}

void Meter::begin_turn(sim::Warp& warp, sim::Lanes lanes, std::size_t loop,
                       const sim::BankSizes& rows) {
  WarpState& state = state_of(warp);
  LoopWatch& watch = state.loops[loop];
  const LoopWatch::Event event = watch.begin_turn(warp, lanes, rows);
  if (event == LoopWatch::Event::has_skipped) {
    state.stretches.push_back({state.weight, state.clock.now(), state.position});
    state.weight *= watch.weight();
    has_skipped_loops_ = true;
  } else if (event == LoopWatch::Event::has_counted) {
    // The turns that were left out are now made up for.
    const Stretch start = state.stretches.back();
    state.stretches.pop_back();
    state.weight = start.earlier_weight;
    state.clock.wait_until(start.cycles + (state.clock.now() - start.cycles) * watch.weight());
    state.position = start.position + (state.position - start.position) * watch.weight();
  }
}

// Such a statement takes as long to simulate as many others, so it uses up more of a sample.
void Meter::on_matrix_call(const sim::MatrixCall& call) {
  count_steps(call.by.slot, call.is_of_warpgroup ? call.multiply_adds / 128 : 64);
  if (call.is_of_warpgroup) multiply();
}

void Meter::on_barrier(const sim::Barrier& barrier) {
  if (barrier.waiters.empty()) return;
  std::vector<WarpState>& warps = blocks_[barrier.waiters[0].by.slot].warps;
  Cycles latest = {};
  for (const WarpState& warp : warps) latest = later_of(latest, warp.clock.now());
  for (const sim::Waiter& waiter : barrier.waiters) wait(waiter.by, latest + cycles_of_barrier);
}

}  // namespace profile
