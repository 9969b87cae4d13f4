#include "common/simulator/driver/device.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "common/simulator/checks/bounds.hpp"
#include "common/simulator/checks/convergence.hpp"
#include "common/simulator/checks/initialisation.hpp"
#include "common/simulator/checks/matrix_rules.hpp"
#include "common/simulator/checks/races/races.hpp"
#include "common/simulator/plugins/debugger/lines.hpp"
#include "common/simulator/plugins/kernel_coverage.hpp"
#include "common/simulator/plugins/register_checks.hpp"

namespace sim {
namespace {

constexpr std::uint64_t work_of_call = 2000;

void print(const Diagnostic& diagnostic) {
  fmt::print(stderr, "simulator: {}: {}\n", spelling_of(diagnostic.code), diagnostic.text);
}

}  // namespace

Device::Device() : reporter(print) {
  // The checks need memory too, and so does the rest of the machine.
  const std::size_t physical =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  card.memory_bytes = std::min(card.memory_bytes, physical / 3);
  checks.push_back(std::make_unique<Bounds>(reporter));
  checks.push_back(std::make_unique<Races>(reporter));
  checks.push_back(std::make_unique<Initialisation>(reporter));
  checks.push_back(std::make_unique<Convergence>(reporter));
  checks.push_back(std::make_unique<MatrixRules>(reporter));
  for (const auto& check : checks) context.observers.add(*check);
  context.passes = {new LineStops, new UnsetValues, new NarrowCounters, new KernelCoverage};
}

bool Device::afford(std::uint64_t work) {
  for (LaunchPolicy* policy : policies) {
    if (!policy->allows(work)) return false;
  }
  context.spend(work);
  return true;
}

Device& device() {
  static Device& instance = *new Device;
  return instance;
}

cudaError_t api(const char* name, const std::function<void()>& body) {
  const ReentrancyGuard guard;
  Queue& queue = device().queue;
  tell<&Observer::on_call>(std::string_view(name));
  queue.count_call();
  ++device().context.progress.calls;
  device().context.spend(work_of_call);
  try {
    if (queue.sticky_error == cudaSuccess) body();
  } catch (const ApiError& failure) {
    const bool at_call = failure.where.empty();
    // A program may well ask for too much memory, and then make do with less.
    report({failure.error == cudaErrorMemoryAllocation ? Severity::remark : Severity::hazard,
            failure.code,
            at_call ? fmt::format("{} fails with {}, because {}", name,
                                  cudaGetErrorName(failure.error), failure.reason)
                    : failure.reason,
            at_call ? host_trace() : failure.where, failure.others});
    return last_error = failure.error;
  } catch (const Unsupported& unsupported) {
    exit_unsupported(unsupported.what, unsupported.where);
  } catch (const ptx::Error& error) {
    exit_unsupported(std::string("a way to read this: ") + error.what(), {});
  }
  return queue.sticky_error;
}

VectorClock enqueue(cudaStream_t stream, Work work, const VectorClock& after) {
  if (work.type != cudaGraphNodeTypeKernel) device().context.progress.repeats = 0;
  const Queue::Stream& own = device().queue.stream(stream);
  if (const auto capture = device().captures.of(own)) {
    capture->add(own, std::move(work));
    return {};
  }
  device().captures.refuse_wait_for(own);
  return device().queue.enqueue(own, std::move(work), after);
}

VectorClock end_of(cudaStream_t stream) {
  const Queue::Stream& own = device().queue.stream(stream);
  device().captures.refuse_wait_for(own);
  return device().queue.end_of(own);
}

std::shared_ptr<Capture> capture_of(cudaStream_t stream) {
  return device().captures.of(device().queue.stream(stream));
}

}  // namespace sim
