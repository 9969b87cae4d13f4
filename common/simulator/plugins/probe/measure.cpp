#include "common/simulator/plugins/probe/measure.hpp"

#include "common/simulator/engine/scheduler.hpp"
#include "common/simulator/include/child.hpp"
#include "common/simulator/plugins/probe/sampler.hpp"

namespace profile {
namespace {

struct Method {
  Order order;
  bool skips_loops;
};

// Skipping may take an index out of its array, and a block on its own may wait for another.
constexpr std::array methods{Method{Order::spread, true}, Method{Order::ascending, true},
                             Method{Order::spread, false}, Method{Order::ascending, false}};

sim::Context& context_of_child(const sim::PendingLaunch& launch, sim::Observer& only_observer) {
  sim::detach_child();
  sim::Context& context = launch.module.context();
  context.observers = {};
  context.observers.add(only_observer);
  context.most_work = UINT64_MAX;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): an estimate must not depend on the run's seed
  context.random.seed(0);
  return context;
}

// If it fails by the kernel's fault, the real launch finds that and says so.
bool try_method(const DeviceSpec& gpu, const sim::PendingLaunch& launch, const sys::Path& file,
                Method method, const std::vector<SizedBlock>& survey) {
  const auto in_child = [&] {
    sim::Grid grid = launch.grid;
    Meter meter(gpu, grid);
    sim::Context& context = context_of_child(launch, meter);
    grid.kernel =
        &instrumented(launch.module, launch.symbol, *grid.kernel, meter, method.skips_loops);
    const auto sample = run_sample(context, grid, meter, method.order, survey);
    if (sample) write_measurement(file, extrapolate(gpu, grid, meter, *sample));
    return sample ? sim::ChildStatus::clean : sim::ChildStatus::inconclusive;
  };
  return sim::run_in_child(in_child).status == sim::ChildStatus::clean;
}

// Runs blocks one at a time with no meter, which is much quicker, and notes how long each is.
class Surveyor : public sim::Observer {
 public:
  static constexpr std::size_t most_blocks = 1 << 20;
  struct Record {
    std::size_t count;
    std::array<SizedBlock, most_blocks> blocks;
  };

  Surveyor(Record& record, const sim::Progress& progress) : record_(record), progress_(progress) {}

  void on_block_start(const sim::BlockStart& start) override {
    end_block();
    record_.blocks.at(record_.count++) = {start.block, -static_cast<double>(progress_.work)};
  }
  void end_block() {
    if (record_.count > 0)
      record_.blocks[record_.count - 1].size += static_cast<double>(progress_.work);
  }

 private:
  Record& record_;
  const sim::Progress& progress_;
};

std::vector<SizedBlock> run_survey(const sim::PendingLaunch& launch, double most_work) {
  auto& record = sim::fresh_record<Surveyor::Record>();
  record.count = 0;
  const auto in_child = [&] {
    const sim::Progress& progress = launch.module.context().progress;
    Surveyor surveyor(record, progress);
    const auto work = [&, before = progress.work] {
      return static_cast<double>(progress.work - before);
    };
    const std::uint64_t finished_before = progress.blocks;
    run_grid(context_of_child(launch, surveyor), launch.grid,
             {.order = sim::Schedule::Order::ends_first,
              .most_blocks = Surveyor::most_blocks,
              .most_resident_at_first = 1,
              .most_resident = 1,
              .stall = sim::Schedule::Stall::stop,
              .may_start_block = [&] { return work() < most_work; },
              .may_go_on = [&] { return work() < 2 * most_work; }});
    surveyor.end_block();
    return progress.blocks - finished_before == record.count ? sim::ChildStatus::clean
                                                             : sim::ChildStatus::inconclusive;
  };
  if (sim::run_in_child(in_child).status != sim::ChildStatus::clean) return {};
  return {record.blocks.data(), record.blocks.data() + record.count};
}

// A sample can miss the few blocks that matter. So every block of a launch that will run anyway is
// surveyed, and as many as there is time for if data decides how long they are.
double work_of_survey(const Measurement& seen, double most_instructions) {
  const double instructions = seen.total().instructions;
  if (seen.is_cut_short || seen.queue_length > 0) return 0;
  if (instructions <= most_instructions) return 64 * instructions + 1e8;
  return seen.has_loaded_loops ? 4 * most_instructions : 0;
}

}  // namespace

std::optional<Measurement> measure(const DeviceSpec& gpu, const sim::PendingLaunch& launch,
                                   double most_instructions, const sys::Path& file) {
  for (const Method method : methods) {
    if (method.order == Order::spread && launch.grid.grid_barrier != 0) continue;
    if (method.skips_loops && is_run_in_full(launch.grid)) continue;
    if (!try_method(gpu, launch, file, method, {})) continue;
    Measurement seen = read_measurement(file);
    const double work = work_of_survey(seen, most_instructions);
    if (method.order != Order::spread || work == 0 || is_run_in_full(launch.grid) ||
        seen.blocks_run == sim::volume(launch.grid.operation->grid))
      return seen;

    const std::vector<SizedBlock> survey = run_survey(launch, work);
    if (survey.size() <= seen.blocks_sized) return seen;
    const auto [least, most] = std::ranges::minmax(survey, {}, &SizedBlock::size);
    if (least.size < most.size)
      return try_method(gpu, launch, file, method, survey) ? read_measurement(file) : seen;
    seen.blocks_sized = survey.size();
    write_measurement(file, seen);
    return seen;
  }
  return std::nullopt;
}

}  // namespace profile
