// A sample runs in a copy of the process, so that it can end at any point and leave nothing behind.
#include "common/grading/sampling.hpp"

#include <algorithm>
#include <catch2/internal/catch_test_failure_exception.hpp>
#include <map>
#include <ranges>

#include "common/grading/remote/runner.hpp"
#include "common/grading/report.hpp"
#include "common/grading/simulated/footprint.hpp"
#include "common/grading/simulated/paths.hpp"
#include "common/simulator/include/simulation.hpp"

namespace grading::backend {
namespace {

using namespace sim;

// What the copy leaves for the original.
struct Record {
  bool has_new_code = false;
  bool has_new_grid = false;
  std::uint64_t work = 0;
  std::uint64_t kernels = 0;
  std::uint64_t most_blocks = 0;
  std::size_t constant_count = 0;
  std::array<std::uint64_t, 256> constants = {};
};

Record* record = nullptr;  // only in the copy
Footprint* footprint = nullptr;
std::uint64_t work_before_sample = 0;

// Grids of two blocks, of more than a warp has lanes or a block has threads, and so on, take paths
// of their own through the same instructions.
std::uint64_t class_of(std::uint64_t blocks) {
  constexpr std::array<std::uint64_t, 7> limits{1, 2, 8, 32, 256, 1024, 65'535};
  return std::ranges::lower_bound(limits, blocks) - limits.begin();
}

std::uint64_t hash_of_kernel(const Operation& launch) {
  return std::hash<std::string>()(launch.kernel);
}

// One of 64 bits. The instances of a template have one name, and are launched by different code.
std::uint64_t bit_of(const Operation& launch) {
  std::uint64_t hash = hash_of_kernel(launch);
  for (const Frame& frame : launch.origin | std::views::take(3))
    hash = (hash + frame.address) * 0x9e3779b97f4a7c15;
  return std::uint64_t{1} << (hash >> 58);
}

void note_grid(const Operation& launch, std::uint64_t trait) {
  if (is_new_feature(hash_of_kernel(launch) + 8 * trait)) record->has_new_grid = true;
}

// Notes the shapes of launches, and ends the sample before host code can see unfinished results.
class SampleMonitor : public Observer {
 public:
  void on_allocate(const Region& region) override { regions_.push_back(&region); }
  // A second piece, on a second stream perhaps, needs no new code.
  void on_enqueue(const Operation& operation) override {
    if (operation.kernel.empty()) return;
    note_grid(operation, -std::min<std::uint64_t>(++launches_[operation.kernel], 3));
  }

  void on_start(const Operation& operation) override {
    copies_out_ = false;
    if (operation.kernel.empty()) return;
    note_grid(operation, class_of(volume(operation.grid)));
    record->kernels |= bit_of(operation);
    record->most_blocks = std::max(record->most_blocks, volume(operation.grid));
    if (volume(operation.grid) * volume(operation.block) > UINT32_MAX)
      suspect({topic::past_32_bits, "the number of threads does not fit in 32 bits"});
  }
  void on_transfer(const Transfer& transfer) override {
    copies_out_ = copies_out_ || !transfer.writes;
  }
  void on_end(const Operation& /*operation*/) override {
    if (copies_out_ && simulation().is_cut_short()) leave_sample(ChildStatus::clean);
  }
  void on_host_access(const HostAccess& access) override {
    if (!access.writes && access.region->is_on_host() && simulation().is_cut_short())
      leave_sample(ChildStatus::clean);
  }

  const Region& region_at(const void* start) const {
    return **std::ranges::find_if(regions_, [&](const Region* region) {
      return address_of(start) - region->start <= region->size;
    });
  }

 private:
  std::vector<const Region*> regions_;
  std::map<std::string, std::uint64_t> launches_;  // by kernel
  bool copies_out_ = false;
};

SampleMonitor* monitor = nullptr;

// Hands the search what this sample has learned, so that it can choose the next.
void fill_in_record() {
  simulation().limit_work(UINT64_MAX, nullptr);
  record->work = simulation().progress().work - work_before_sample;
  record->has_new_code = publish_coverage();
  std::vector<std::uint64_t> constants = simulation().compared_constants();
  std::ranges::copy(remote::host_coverage().constants, std::back_inserter(constants));
  std::ranges::sort(constants);
  constants.erase(std::ranges::unique(constants).begin(), constants.end());
  record->constant_count = std::min(constants.size(), record->constants.size());
  std::copy_n(constants.begin(), record->constant_count, record->constants.begin());
}

ChildStatus run_in_copy(std::uint64_t work_of_operation, const std::function<void()>& body) {
  work_before_sample = simulation().progress().work;
  if (work_of_operation != 0) {
    simulation().start_sampling(work_of_operation);
    simulation().add_observer(*(monitor = new SampleMonitor));
    simulation().add_observer(*(footprint = new Footprint));
  }
  try {
    body();
  } catch (const Catch::TestFailureException&) {
    return ChildStatus::found;
  } catch (...) {
    fill_in_record();
    throw;
  }
  fill_in_record();
  return ChildStatus::clean;
}

}  // namespace

SampleOutcome run_as_sample(std::uint64_t work_of_operation, const std::function<void()>& body) {
  // The first of each does work that no copy then has to repeat.
  publish_coverage();
  simulation().fixed_trace();
  auto& result = fresh_record<Record>();
  result.work = work_of_operation;  // what one that is killed costs the search
  std::fflush(nullptr);
  ChildOutcome outcome{};
  remote::with_copy([&](const std::function<void()>& enter) {
    outcome = run_in_child([&] {
      enter();
      record = &result;
      return run_in_copy(work_of_operation, body);
    });
  });
  const auto& [status, reason] = outcome;
  report_event(status == ChildStatus::inconclusive ? sim::EventType::inconclusive_sample
                                                   : sim::EventType::sample,
               reason);
  return {status == ChildStatus::found,
          result.has_new_code,
          result.has_new_grid,
          result.work,
          result.kernels,
          result.most_blocks,
          {result.constants.begin(), result.constants.begin() + result.constant_count}};
}

void leave_sample(ChildStatus status, std::string_view reason) {
  if (record == nullptr) return;
  if (status != ChildStatus::found) fill_in_record();  // a failure ends the search
  end_child(status, reason);
}

bool is_sample() { return footprint != nullptr; }

void follow(void* start) {
  if (is_sample()) footprint->follow(monitor->region_at(start));
}

void fill_periodically(void* start, std::size_t /*bytes*/, std::span<const std::byte> period) {
  simulation().fill_on_demand(start, period);
}

bool is_whole() { return !simulation().is_cut_short(); }

std::optional<std::size_t> untouched_byte(const void* array) {
  return footprint->untouched_byte(address_of(array), is_whole());
}

std::vector<std::size_t> final_bytes(const void* array) {
  return footprint->final_bytes(address_of(array));
}

void peek(void* target, const void* source, std::size_t bytes) {
  simulation().peek(target, source, bytes);
}

}  // namespace grading::backend
