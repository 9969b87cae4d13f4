#include <fmt/format.h>

#include "common/course/classroom/jobs/marker.hpp"
#include "common/support/console.hpp"
#include "common/support/parallel.hpp"

namespace classes {

std::vector<Sandbox> open_sandboxes(const tool::Catalog& catalog, const SandboxSettings& settings) {
  std::vector<Sandbox> sandboxes;
  for (const Gpu& gpu : find_gpus(catalog.tools)) {
    sandboxes.emplace_back(catalog, settings, gpu).check();
  }
  return sandboxes;
}

void grade_here(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                const std::vector<Sandbox>& sandboxes, int at_once) {
  // Each worker keeps to one GPU. The grader's own lock gives timed work that GPU to itself.
  sys::in_parallel(plan.jobs.size(), at_once, [&](std::size_t job, std::size_t worker) {
    sys::show_progress(fmt::format("Grading student {} of {}...", job + 1, plan.jobs.size()));
    mark_student(catalog, book, plan, sandboxes[worker % sandboxes.size()], plan.jobs[job]);
  });
  sys::show_progress("");
}

}  // namespace classes
