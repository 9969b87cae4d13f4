#include "common/grading/backend.hpp"

#include <utility>

#include "common/grading/buffer.hpp"
#include "common/grading/options.hpp"
#include "common/grading/report.hpp"
#include "common/grading/sampling.hpp"
#include "common/grading/simulated/activity_counter.hpp"
#include "common/grading/simulated/early_launch.hpp"
#include "common/grading/simulated/leftovers.hpp"
#include "common/grading/simulated/paths.hpp"
#include "common/grading/simulated/runner_process.hpp"
#include "common/grading/simulated/work_recorder.hpp"
#include "common/simulator/include/simulation.hpp"

namespace grading::backend {
namespace {

// The student's globals may use CUDA as they are destroyed, so these never are.
ActivityCounter& counter() {
  static auto& instance = *new ActivityCounter;
  return instance;
}

Leftovers& leftovers() {
  static auto& instance = *new Leftovers;
  return instance;
}

EarlyLaunch& early_launch() {
  static auto& instance = *new EarlyLaunch;
  return instance;
}

Watchlist to_watch;
std::uint64_t steps_before_call = 0;

Load load_of_call = Load::unknown;
// Garbage that has made the answer wrong is shown as the cause of that. Any other is a hazard.
std::optional<Finding> garbage_in_use;
bool has_short_copy = false;  // which is then the cause of what is left unwritten

Finding finding_of(const sim::Diagnostic& diagnostic) {
  Finding finding{spelling_of(diagnostic.code),
                  message_of(diagnostic),
                  diagnostic.where,
                  {},
                  diagnostic.others};
  if (diagnostic.code == sim::Code::out_of_bounds) {
    const sim::Region buffer = diagnostic.evidence
                                   ? diagnostic.evidence->element.value_or(sim::Element()).region
                                   : sim::Region();
    finding.topic = overrun_topic(buffer.name);
    // A buffer that has taken a copy of the input is probably of the right size.
    if (!buffer.is_described && !buffer.origin.empty() && !counter().has_copied_to_device()) {
      finding.topic = topic::allocation_overrun;
      finding.other = buffer.origin;
    }
  } else if (diagnostic.code == sim::Code::empty_launch && load_of_call != Load::unknown) {
    finding.text +=
        load_of_call == Load::empty
            ? ".\nWhen there is nothing to do, leave the launch out"
            : ".\n"
              "But there is work to do. Integer division rounds down; ceil_div rounds up";
  }
  return finding;
}

void forward(const sim::Diagnostic& diagnostic) {
  const Finding finding = finding_of(diagnostic);
  has_short_copy = has_short_copy || diagnostic.code == sim::Code::byte_count;
  if (diagnostic.consequence != sim::Consequence::none &&
      (diagnostic.code != sim::Code::uninitialised || has_short_copy)) {
    if (!garbage_in_use) garbage_in_use = finding;
    return suspect(finding);
  }
  switch (diagnostic.severity) {
    case sim::Severity::suspicion:
      return suspect(finding);
    case sim::Severity::remark:
    case sim::Severity::hazard:
      return report_finding(kind::hazards, finding);
    case sim::Severity::fatal:
      if (diagnostic.code != sim::Code::endless_loop && diagnostic.code != sim::Code::past_32_bits)
        report_finding(kind::hazards, finding);
      return report_finding(kind::answers, finding);
    case sim::Severity::unsupported:
      leave_sample(sim::ChildStatus::inconclusive,
                   "the simulator does not support " + diagnostic.detail);
      return report_event(sim::EventType::not_checked,
                          "the simulator does not support " + diagnostic.detail);
  }
}

}  // namespace

const bool is_simulator = true;

void start() {
  sim::simulation().work_for(*new RunnerProcess);
  sim::simulation().on_diagnostic(forward);
  sim::simulation().add_observer(counter());
  sim::simulation().add_observer(leftovers());
  sim::simulation().add_observer(early_launch());
}

void describe(const void* start, std::size_t count, std::size_t element_size,
              const std::string& name) {
  sim::simulation().describe(start, count, element_size, name);
}

void mark_as_garbage(void* start, unsigned char byte) {
  sim::simulation().fill_with_garbage(start, byte);
}

void begin_case() {
  leftovers().begin_case();
  garbage_in_use.reset();
  has_short_copy = false;
}

void end_case() {
  if (const auto finding = std::exchange(garbage_in_use, {}))
    report_finding(kind::hazards, *finding);
}

void before_call(std::uint64_t seed, Load load) {
  load_of_call = load;
  sim::simulation().set_seed(seed);
  sim::simulation().restart();
  counter().restart(std::exchange(to_watch, {}), options().kind == kind::technique);
  early_launch().begin_call();
  steps_before_call = sim::simulation().progress().steps;
}

void check_idle() { sim::simulation().check_idle(); }

Activity after_call() {
  sim::simulation().set_start_order(sim::StartOrder::shuffled);
  sim::simulation().check_leaks();
  if (!is_sample()) publish_coverage();
  Activity activity = counter().activity();
  activity.steps = sim::simulation().progress().steps - steps_before_call;
  return activity;
}

void count_activity() {
  if (is_sample()) sim::simulation().add_observer(counter());
}

void watch(const Watchlist& list) { to_watch = list; }

std::vector<QueuedWork> record_work(const std::function<void()>& body) {
  // Added on first use, so that other tests do not pay for it. An observer is never destroyed.
  static WorkRecorder* const recorder = [] {
    auto* added = new WorkRecorder;
    sim::simulation().add_observer(*added);
    return added;
  }();
  recorder->restart();
  body();
  return recorder->work();
}

void start_blocks(sim::StartOrder order) { sim::simulation().set_start_order(order); }

void limit_work(std::uint64_t most, void (*on_excess)()) {
  sim::simulation().limit_work(most, on_excess);
}

void count_host_work(std::uint64_t work, bool has_compared_new_values) {
  if (has_compared_new_values) sim::simulation().note_host_progress();
  sim::host::spend(work);
}

void observe(const sim::host::Event& event) { sim::host::tell(event); }

bool is_capturing() { return sim::host::filter().is_capturing; }

bool is_on_device(const void* pointer) {
  return sim::host::Filter::device.holds(sim::address_of(pointer));
}

std::vector<std::size_t> parameter_sizes(const void* kernel) {
  return sim::simulation().parameter_sizes(kernel);
}

void exit_unsupported(const std::string& what) { sim::exit_unsupported(what.c_str()); }

sim::FixedTrace trace() { return sim::simulation().fixed_trace(); }

sim::Progress progress() { return sim::simulation().progress(); }

bool is_device_address(const void* pointer) { return sim::simulation().is_device_address(pointer); }

}  // namespace grading::backend
