#include "common/course/judge/launcher.hpp"

#include <cstdlib>
#include <set>

#include "common/support/console.hpp"

namespace tool {

void build_targets(const Command& targets) {
  const char* launcher = std::getenv("WORKBOOK_LAUNCHER");
  if (launcher == nullptr || targets.empty()) return;
  sys::show_progress("");
  std::fflush(stdout);
  const int status = sys::run_attached(Command{launcher, "--build"} + targets);
  sys::throw_if_interrupted();
  if (status != 0) throw std::runtime_error("nothing was graded or run");
}

void build_tests(const Machine& machine, const std::vector<Exercise>& exercises) {
  std::set<std::string> targets;
  for (const Exercise& exercise : exercises)
    targets.insert(exercise.chapter + (machine.gpu_works ? "" : "_without_gpu"));
  build_targets({targets.begin(), targets.end()});
}

}  // namespace tool
