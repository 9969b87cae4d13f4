#include "common/simulator/driver/device.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "common/simulator/engine/warp.hpp"
#include "common/simulator/include/wording.hpp"

namespace sim {
namespace {

constexpr std::uint64_t work_of_call = 2000;

void print(const Diagnostic& diagnostic) {
  fmt::print(stderr, "simulator: {}: {}\n", spelling_of(diagnostic.code), message_of(diagnostic));
}

}  // namespace

Device::Device(const Config& config)
    : card{config.architecture, config.large_card ? large_width : small_width},
      reporter(print),
      registry(context, config.run_ptx, config.debug_ptx) {
  context.random.seed(config.seed);
  // The checks need memory too, and so does the rest of the machine.
  const std::size_t physical =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  card.memory_bytes = std::min(card.memory_bytes, physical / 3);
}

bool Device::afford(std::uint64_t work) {
  for (LaunchPolicy* policy : policies) {
    if (!policy->allows(work)) return false;
  }
  context.spend(work);
  return true;
}

FixedTrace Device::fixed_trace() const {
  return context.running != nullptr ? context.running->fixed_trace() : fixed_host_trace();
}

void Device::exit_unsupported(const Unsupported& unsupported) {
  const ReentrancyGuard guard;
  report({Severity::unsupported, Code::unsupported, unsupported.what,
          unsupported.where.empty() ? host_trace() : unsupported.where});
  std::fflush(nullptr);
  std::_Exit(2);
}

cudaError_t Device::call(const char* name, const std::function<void()>& body) {
  const ReentrancyGuard guard;
  tell<&Observer::on_call>(std::string_view(name));
  queue.count_call();
  ++context.progress.calls;
  context.spend(work_of_call);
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
    exit_unsupported(unsupported);
  } catch (const ptx::Error& error) {
    exit_unsupported({std::string("a way to read this: ") + error.what()});
  }
  return queue.sticky_error;
}

VectorClock Device::enqueue(cudaStream_t stream, Work work, const VectorClock& after) {
  if (work.type != cudaGraphNodeTypeKernel) context.progress.repeats = 0;
  const Queue::Stream& own = queue.stream(stream);
  if (const auto capture = captures.of(own)) {
    capture->add(own, std::move(work));
    return {};
  }
  captures.refuse_wait_for(own);
  return queue.enqueue(own, std::move(work), after);
}

VectorClock Device::end_of(cudaStream_t stream) {
  const Queue::Stream& own = queue.stream(stream);
  captures.refuse_wait_for(own);
  return queue.end_of(own);
}

}  // namespace sim
