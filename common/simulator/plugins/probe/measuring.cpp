#include "common/simulator/plugins/probe/measuring.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "common/simulator/engine/scheduler.hpp"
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

bool try_method(const DeviceSpec& gpu, const sim::Registry::Function& function, sim::Grid grid,
                const sys::Path& file, Method method) try {
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), output);
  for (const int signal : {SIGINT, SIGSEGV, SIGABRT}) std::signal(signal, SIG_DFL);
  sim::Module& module = *function.object->module;
  sim::Context& context = module.context();
  Meter meter(gpu, grid);
  context.observers = {};
  context.observers.add(meter);
  context.most_work = UINT64_MAX;
  grid.kernel = &instrumented(module, function.symbol, *grid.kernel, meter, method.skips_loops);
  prepare_grid(grid);
  const std::optional<BlockSample> sample = run_sample(context, grid, meter, method.order);
  if (sample) write_measurement(file, extrapolate(gpu, grid, meter, *sample));
  return sample.has_value();
} catch (...) {
  return false;  // if the fault is the kernel's, the original finds it and says so
}

}  // namespace

bool measure(const DeviceSpec& gpu, const sim::Registry::Function& function, const sim::Grid& grid,
             const sys::Path& file) {
  for (const Method method : methods) {
    if (method.order == Order::spread && grid.grid_barrier != 0) continue;
    const pid_t copy = fork();
    if (copy == 0)
      _exit(try_method(gpu, function, grid, file, method) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    if (copy > 0 && waitpid(copy, &status, 0) == copy && status == 0) return true;
  }
  return false;
}

}  // namespace profile
