#include <utility>

#include "common/grading/activity_counter.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/buffer.hpp"
#include "common/grading/options.hpp"
#include "common/grading/report.hpp"

namespace grading::backend {
namespace {

// The student's globals may use CUDA as they are destroyed, so this never is.
ActivityCounter& counter() {
  static auto& instance = *new ActivityCounter;
  return instance;
}

Watchlist to_watch;
std::uint64_t steps_before_call = 0;

void forward(const sim::Hazard& hazard) {
  const bool overrun = hazard.kind == "out-of-bounds";
  const Finding finding{overrun ? overrun_topic(hazard.buffer) : hazard.kind,
                        hazard.text,
                        hazard.where,
                        {},
                        hazard.others};
  switch (hazard.severity) {
    case sim::Severity::suspicion:
      return suspect(finding);
    case sim::Severity::remark:
    case sim::Severity::hazard:
      return report_finding("hazards", finding);
    case sim::Severity::fatal:
      report_finding("hazards", finding);
      return report_finding("answers", finding);
    case sim::Severity::unsupported:
      return report_event("not_checked", "the simulator lacks " + hazard.text);
  }
}

}  // namespace

const bool is_simulator = true;

void start() {
  sim::on_hazard(forward);
  if (options().large_card) sim::present_large_card();
  if (options().sm_75) sim::present_architecture(75);
  sim::add_observer(counter());
}

void describe(const void* start, std::size_t count, std::size_t element_size,
              const std::string& name) {
  sim::describe(start, count, element_size, name);
}

void mark_as_garbage(void* start, unsigned char byte) { sim::fill_with_garbage(start, byte); }

void before_call(std::uint64_t seed) {
  sim::set_seed(seed);
  sim::restart();
  counter().restart(std::exchange(to_watch, {}), options().kind == "technique");
  steps_before_call = sim::progress().steps;
}

void check_idle() { sim::check_idle(); }

Activity after_call() {
  sim::check_leaks();
  Activity activity = counter().activity();
  activity.steps = sim::progress().steps - steps_before_call;
  return activity;
}

void watch(const Watchlist& list) { to_watch = list; }

sim::FixedTrace trace() { return sim::fixed_trace(); }

sim::Progress progress() { return sim::progress(); }

bool is_device_address(const void* pointer) { return sim::is_device_address(pointer); }

}  // namespace grading::backend
