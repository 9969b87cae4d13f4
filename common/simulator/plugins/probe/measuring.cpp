#include "common/simulator/plugins/probe/measuring.hpp"

#include "common/simulator/include/child.hpp"
#include "common/simulator/plugins/probe/extrapolation.hpp"
#include "common/simulator/plugins/probe/instrumentation.hpp"

namespace profile {
namespace {

struct Method {
  Order order;
  bool skips_loops;
};

// Skipping may take an index out of its array, and a block on its own may wait for another.
constexpr std::array methods{Method{Order::spread, true}, Method{Order::ascending, true},
                             Method{Order::spread, false}, Method{Order::ascending, false}};

bool try_method(const DeviceSpec& gpu, const sim::PendingLaunch& launch, const sys::Path& file,
                Method method) {
  sim::detach_child();
  sim::Grid grid = launch.grid;
  sim::Context& context = launch.module.context();
  Meter meter(gpu, grid);
  context.observers = {};
  context.observers.add(meter);
  context.most_work = UINT64_MAX;
  grid.kernel =
      &instrumented(launch.module, launch.symbol, *grid.kernel, meter, method.skips_loops);
  const std::optional<BlockSample> sample = run_sample(context, grid, meter, method.order);
  if (sample) write_measurement(file, extrapolate(gpu, grid, meter, *sample));
  return sample.has_value();
}

}  // namespace

bool measure(const DeviceSpec& gpu, const sim::PendingLaunch& launch, const sys::Path& file) {
  for (const Method method : methods) {
    if (method.order == Order::spread && launch.grid.grid_barrier != 0) continue;
    // If the fault is the kernel's, the original finds it and says so.
    const sim::ChildOutcome outcome = sim::run_in_child([&] {
      return try_method(gpu, launch, file, method) ? sim::ChildStatus::clean
                                                   : sim::ChildStatus::inconclusive;
    });
    if (outcome.status == sim::ChildStatus::clean) return true;
  }
  return false;
}

}  // namespace profile
