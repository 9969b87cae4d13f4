#include "common/grading/simulated/activity_counter.hpp"

#include <cstring>

#include "common/simulator/include/simulation.hpp"

namespace grading {

using namespace sim;

void ActivityCounter::restart(const Watchlist& watched, bool counts_sites) {
  activity_ = {};
  for (const float input : watched.inputs) activity_.readers[input] = {};
  for (const void* output : watched.outputs) activity_.writers[output] = {};
  for (auto& [region, bytes] : bytes_written_) bytes = 0;
  first_operation_ = UINT64_MAX;
  traffic_.reset();
  if (counts_sites) traffic_.emplace();
}

Activity ActivityCounter::activity() const {
  Activity result = activity_;
  for (const auto& [region, bytes] : bytes_written_)
    result.buffers[region->name].bytes_written += bytes;
  if (traffic_) result.sites = traffic_->sites();
  return result;
}

void ActivityCounter::on_allocate(const Region& region) {
  activity_.bytes_allocated += region.size;
  bytes_written_[&region] = 0;
}

void ActivityCounter::on_free(const Region& region) {
  if (const auto entry = bytes_written_.extract(&region))
    activity_.buffers[region.name].bytes_written += entry.mapped();
}

void ActivityCounter::on_copy_request(const CopyRequest& request) {
  Copies& copies = request.to_device ? activity_.to_device : activity_.to_host;
  copies = {copies.count + 1, copies.bytes + request.bytes, *request.origin};
}

void ActivityCounter::on_enqueue(const Operation& operation) {
  first_operation_ = std::min(first_operation_, operation.id);
}

void ActivityCounter::on_transfer(const Transfer& transfer) {
  if (transfer.writes && transfer.operation->id >= first_operation_)
    activity_.buffers[transfer.region->name].bytes_filled += transfer.bytes;
}

void ActivityCounter::on_start(const Operation& operation) {
  if (operation.kernel.empty()) return;
  steps_before_launch_ = simulation().progress().steps;
  activity_.launches.push_back({operation.kernel, operation.origin, volume(operation.grid),
                                volume(operation.block), operation.arguments});
}

void ActivityCounter::on_end(const Operation& operation) {
  if (!operation.kernel.empty() && !activity_.launches.empty())
    activity_.launches.back().steps = simulation().progress().steps - steps_before_launch_;
}

void ActivityCounter::on_block_start(const BlockStart& start) {
  if (blocks_.size() <= start.slot) blocks_.resize(start.slot + 1);
  blocks_[start.slot] = {++blocks_started_};
}

void ActivityCounter::on_async_start(const AsyncWork& work) {
  if (work.kind == AsyncWork::Kind::bulk_load) activity_.loading_warps |= lane_bit[work.by.warp];
  if (work.kind == AsyncWork::Kind::product) activity_.multiplying_warps |= lane_bit[work.by.warp];
}

void ActivityCounter::on_access(const Access& access) {
  if (access.kind.completes_async_copy) return;
  if (traffic_) traffic_->on_access(access);
  const bool is_atomic = access.kind.update != AccessKind::Update::none;
  if (access.kind.rounds && activity_.float_atomic_at.empty())
    activity_.float_atomic_at = access.by.trace();
  if (access.region->space == Space::shared) {
    activity_.remote_accesses += access.hops != 0 ? 1 : 0;
    if (is_atomic) activity_.shared_atomics += std::popcount(access.lanes);
    return;
  }
  Lanes& busy = blocks_[access.by.slot].busy[access.by.warp];
  if ((access.lanes & ~busy) != 0) activity_.busy_threads += std::popcount(access.lanes & ~busy);
  busy |= access.lanes;
  if (!access.kind.writes) return note_readers(access);

  const std::uint64_t lanes = std::popcount(access.lanes);
  activity_.bytes_written += lanes * access.width;
  bytes_written_[access.region] += lanes * access.width;
  if (is_atomic && activity_.global_atomics == 0) activity_.global_atomic_at = access.by.trace();
  if (is_atomic) activity_.global_atomics += lanes;
  note_writers(access);
}

void ActivityCounter::note_readers(const Access& access) {
  for (auto& [input, blocks] : activity_.readers) {
    for (const int lane : EachLane{access.lanes}) {
      for (std::size_t at = 0; at + sizeof input <= access.width; at += sizeof input) {
        float value = 0;
        std::memcpy(&value, access.memory + access.position(lane) + at, sizeof value);
        if (value == input) blocks.insert(blocks_[access.by.slot].number);
      }
    }
  }
}

void ActivityCounter::note_writers(const Access& access) {
  for (auto& [output, writers] : activity_.writers) {
    for (const int lane : EachLane{access.lanes}) {
      if (address_of(output) - access.addresses[lane] >= access.width) continue;
      writers.all.insert(blocks_[access.by.slot].number);
      if (access.kind.update == AccessKind::Update::none)
        writers.plain.insert(blocks_[access.by.slot].number);
    }
  }
}

void ActivityCounter::on_host_access(const HostAccess& access) {
  if (!access.writes) activity_.bytes_read_by_host += access.bytes;
  activity_.has_host_written = activity_.has_host_written || access.writes;
}

void ActivityCounter::on_warp_call(const WarpCall& call) {
  if (call.kind == WarpCall::Kind::shuffle || call.kind == WarpCall::Kind::reduce)
    ++activity_.shuffles;
}

void ActivityCounter::on_matrix_call(const MatrixCall& call) {
  activity_.tensor_products += call.multiply_adds;
  activity_.warpgroup_products += call.is_of_warpgroup ? call.multiply_adds : 0;
}

}  // namespace grading
