#include <fmt/format.h>

#include "common/grading/backend.hpp"
#include "common/grading/buffer.hpp"
#include "common/grading/options.hpp"
#include "common/grading/report.hpp"
#include "common/system/files.hpp"

namespace grading::backend {
namespace {

void forward(const sim::Hazard& hazard) {
  const bool overrun = hazard.kind == "out-of-bounds";
  const Finding finding{overrun ? overrun_topic(hazard.buffer) : hazard.kind, hazard.text,
                        hazard.where, hazard.other};
  switch (hazard.severity) {
    case sim::Severity::suspicion:
      return suspect(finding);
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
  if (!options().ptx_file.empty()) sim::learn_from_ptx(sys::read_file(options().ptx_file));
}

void describe(const void* start, std::size_t count, std::size_t element_size,
              const std::string& name) {
  sim::describe(start, count, element_size, name);
}

void mark_as_garbage(void* start, unsigned char byte) { sim::fill_with_garbage(start, byte); }

void before_call(std::uint64_t seed) {
  sim::set_seed(seed);
  sim::restart(options().kind == "technique");
}

void check_idle() { sim::check_idle(); }

sim::Activity after_call() {
  sim::check_leaks();
  return sim::activity();
}

void watch(const sim::Watchlist& list) { sim::watch(list); }

sim::FixedTrace trace() { return sim::fixed_trace(); }

sim::Progress progress() { return sim::progress(); }

}  // namespace grading::backend
