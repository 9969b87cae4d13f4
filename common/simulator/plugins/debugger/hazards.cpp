#include "common/simulator/plugins/debugger/hazards.hpp"

#include <fmt/format.h>

#include "common/simulator/engine/warp.hpp"
#include "common/simulator/include/wording.hpp"
#include "common/simulator/plugins/debugger/follower.hpp"

// gdb has a breakpoint here. The asm keeps the compiler from dropping the calls.
extern "C" [[gnu::noinline]] void simulator_hazard() { asm volatile(""); }

namespace sim {

void stop_debugger_at(const Diagnostic& diagnostic, const Context& context) {
  if (simulator_mirrors == nullptr ||
      (diagnostic.severity != Severity::hazard && diagnostic.severity != Severity::fatal))
    return;
  fmt::print(stderr, "HAZARD ({}): {}.\n", spelling_of(diagnostic.code), message_of(diagnostic));
  if (context.running != nullptr && diagnostic.evidence) {
    for (const Participant& who : diagnostic.evidence->participants) {
      if (who.thread && call_in_mirror(*context.running, *who.thread, simulator_hazard)) return;
    }
  }
  simulator_hazard();
}

}  // namespace sim
