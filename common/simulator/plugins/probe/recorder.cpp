#include "common/simulator/plugins/probe/recorder.hpp"

#include <fmt/format.h>

#include "common/simulator/include/profile_records.hpp"
#include "common/simulator/plugins/probe/measure.hpp"
#include "common/simulator/plugins/sampling.hpp"

namespace profile {
namespace {

using Kind = OperationRecord::Kind;

constexpr int most_measurements_of_shape = 8;
constexpr double instructions_worth_a_warning = 1e9;

class Recorder : public sim::Observer, public sim::LaunchPolicy {
 public:
  Recorder(sys::Path folder, const DeviceSpec& gpu, double most_instructions)
      : folder_(std::move(folder)), gpu_(gpu), most_instructions_(most_instructions) {}

  void on_enqueue(const sim::Operation& operation) override {
    OperationRecord& record = waiting_[operation.id] = {.kind = Kind::on_device,
                                                        .name = operation.name,
                                                        .id = operation.id,
                                                        .stream = operation.stream,
                                                        .waited_for = ended_,
                                                        .is_in_graph = operation.graph_launch != 0};
    if (operation.kind == sim::Operation::Kind::random_numbers) record.kind = Kind::library;
    for (const auto& [stream, count] : operation.waits_for) {
      const auto later = ids_[stream].upper_bound(count);
      if (later != ids_[stream].begin()) record.after.push_back(std::prev(later)->second);
    }
    ids_[operation.stream][operation.waits_for.at(operation.stream)] = operation.id;
  }

  void on_start(const sim::Operation& /*operation*/) override { sides_ = {}; }

  void on_transfer(const sim::Transfer& transfer) override {
    const auto bytes = static_cast<double>(transfer.bytes);
    if (transfer.region->space == sim::Space::pinned) return void(sides_.is_pinned = true);
    (transfer.writes ? sides_.written : sides_.read) += bytes;
    const auto start = static_cast<double>(transfer.start);
    Footprint& side = sides_.footprints[transfer.writes ? 1 : 0];  // a 2D copy has many rows
    side = {side.bytes > 0 ? side.start : start, start + bytes, side.bytes + bytes};
  }

  void on_end(const sim::Operation& operation) override {
    OperationRecord record = waiting_.extract(operation.id).mapped();
    if (record.kind != Kind::kernel) {
      record.bytes = sides_.read + sides_.written;
      record.footprints.assign(sides_.footprints.begin(), sides_.footprints.end());
    }
    if (operation.kind == sim::Operation::Kind::copy && (sides_.read == 0 || sides_.written == 0)) {
      record.kind = sides_.read == 0 ? Kind::to_device : Kind::to_host;
      record.is_pageable = !sides_.is_pinned;
    }
    append_operation(folder_, record);
    ++ended_;
  }

  void plan(const sim::PendingLaunch& launch, sim::Schedule& schedule) override {
    const sim::Grid& grid = launch.grid;
    const sim::Operation& operation = *grid.operation;
    OperationRecord& record = waiting_.at(operation.id);
    record.kind = Kind::kernel;
    record.name = operation.kernel;
    record.symbol = launch.symbol;
    record.grid = {operation.grid.x, operation.grid.y, operation.grid.z};
    record.block = {operation.block.x, operation.block.y, operation.block.z};
    record.dynamic_shared_bytes = grid.dynamic_shared_bytes;
    record.ptx_file = ptx_file_of(launch);
    record.is_relocatable = !launch.module.syntax().parts.empty();

    const Known known = measurement_for(launch, record);
    record.measurement_file = known.file;
    record.is_left_out = known.instructions > most_instructions_;
    if (!record.is_left_out && known.instructions > instructions_worth_a_warning &&
        !std::exchange(has_warned_, true)) {
      fmt::print(stderr, "Kernel {} will take long to simulate. --sample leaves its results out.\n",
                 record.name);
    }
    if (record.is_left_out) schedule.is_skipped = true;
  }

 private:
  struct Known {
    std::string file;
    double instructions = 0;
  };
  struct LaunchesOfShape {
    std::map<std::vector<std::byte>, Known> by_arguments;
    Known latest;
    int measurements = 0;
  };

  // A program may launch one kernel a million times. The later launches are taken to be alike.
  Known measurement_for(const sim::PendingLaunch& launch, const OperationRecord& record) {
    const sim::Grid& grid = launch.grid;
    const sim::Region& memory = *grid.kernel->arguments;
    const std::vector arguments(memory.bytes, memory.bytes + memory.size);
    LaunchesOfShape& shape = shapes_[{record.symbol, record.grid, record.block}];
    const bool has_had_enough = shape.measurements >= most_measurements_of_shape;
    if (shape.by_arguments.contains(arguments) &&
        (has_had_enough || !grid.kernel->is_data_dependent))
      return shape.by_arguments[arguments];
    if (shape.measurements >= 8 * most_measurements_of_shape) return shape.latest;

    ++shape.measurements;
    shape.latest = {};
    const std::string file = fmt::format("{}.json", record.id);
    if (const auto seen = measure(gpu_, launch, most_instructions_, folder_ / file))
      shape.latest = {file, seen->total().instructions};
    return shape.by_arguments[arguments] = shape.latest;
  }

  std::string ptx_file_of(const sim::PendingLaunch& launch) {
    const sim::ptx::Module& whole = launch.module.syntax();
    const auto part = std::ranges::find_if(whole.parts, [&](const sim::ptx::Module& each) {
      return each.functions.contains(launch.symbol);
    });
    const sim::ptx::Module& module = part == whole.parts.end() ? whole : *part;
    const auto [entry, is_new] =
        ptx_files_.try_emplace(&module, fmt::format("{}.ptx", ptx_files_.size()));
    if (is_new) sys::write_file(folder_ / entry->second, *module.text);
    return entry->second;
  }

  using Sides = std::array<std::uint64_t, 3>;

  sys::Path folder_;
  const DeviceSpec& gpu_;
  double most_instructions_;
  std::map<std::uint64_t, OperationRecord> waiting_;
  std::map<std::size_t, std::map<std::uint64_t, std::uint64_t>> ids_;  // by stream and place in it
  std::uint64_t ended_ = 0;
  struct {
    double read = 0;  // on the device
    double written = 0;
    bool is_pinned = false;
    std::array<Footprint, 2> footprints = {};
  } sides_;  // of the running copy
  std::map<std::tuple<std::string, Sides, Sides>, LaunchesOfShape> shapes_;
  std::map<const sim::ptx::Module*, std::string> ptx_files_;
  bool has_warned_ = false;
};

}  // namespace

void install_recorder(sim::Device& device, const sim::Config::Profile& config) {
  const DeviceSpec& gpu = device_spec(config.card);
  const bool samples = config.most_instructions != 0;
  if (samples) {
    device.install<sim::Sampling>(device.context, 4 * config.most_instructions);
    device.card.memory_bytes = static_cast<std::size_t>(gpu.memory_bytes);
  }
  device.card.width = sim::width_of(gpu);
  device.install<Recorder>(config.folder, gpu,
                           samples ? static_cast<double>(config.most_instructions) : HUGE_VAL);
}

}  // namespace profile
