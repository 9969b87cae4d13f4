#include "common/course/judge/grader.hpp"

#include <algorithm>
#include <random>

#include "common/course/judge/build.hpp"
#include "common/course/judge/explain.hpp"
#include "common/course/judge/profile/exercise.hpp"
#include "common/course/judge/sanitizer.hpp"
#include "common/course/judge/simulation.hpp"

namespace tool {
namespace {

using Kinds = std::vector<std::string>;

class Grader {
 public:
  Grader(const Catalog& catalog, const Machine& machine, const Exercise& exercise,
         const Grading& grading, Result& result)
      : tools_(catalog.tools),
        machine_(machine),
        grading_(grading),
        answer_(catalog, exercise, grading.folder),
        build_(build_answer(tools_, machine, answer_)),
        result_(result) {}

  void run(const FollowUp& follow_up) {
    result_.sources = answer_.sources();
    if (build_.vendor_library.status == Status::failed) {
      add({build_.vendor_library});
    } else if (build_.check.status == Status::passed) {
      if (build_.unset_variable.status == Status::failed) add({build_.unset_variable});
      on_simulator();
      on_gpu();
    }
    if (build_.check.status == Status::passed && build_.sm_75.valid())
      build_.check.add_note(build_.sm_75.get().note);
    result_.checks.insert(result_.checks.begin(), build_.check);
    score(result_, answer_.exercise());
    if (follow_up) follow_up(result_, answer_, build_);
  }

 private:
  void on_simulator() {
    const Kinds kinds = declared({kind::answers, kind::hazards, kind::technique});
    if (build_.simulator_program.empty()) return skip(kinds, "simulator", build_.simulator_lack);
    std::string estimate;
    add(simulate(tools_, build_, answer_, kinds, grading_.seed, [&] {
      if (!machine_.gpu_works && grading_.timed)
        estimate = estimate_for_grade(tools_, build_, answer_);
    }));
    if (std::ranges::count(result_.checks, Status::failed, &Check::status) == 0 &&
        result_.status_of(kind::answers) == Status::passed)
      result_.estimate = estimate;
  }

  void on_gpu() {
    const Kinds kinds = declared({kind::answers, kind::hazards, kind::speed});
    if (!build_.gpu_lack.empty()) return skip(kinds, "gpu", build_.gpu_lack);
    if (stops_at(kind::answers)) return skip(kinds, "gpu", "the answer is wrong on the simulator");
    const Path program = link_for_gpu(tools_, answer_, build_);
    if (program.empty())
      return build_.gpu_lack.empty() ? void() : skip(kinds, "gpu", build_.gpu_lack);

    // This run fails hazards too if a guard around a buffer is overwritten.
    std::vector<Check> checks = run_on_gpu(program, "[answers]~[search]", kind::answers,
                                           answer_.exercise().needs_whole_gpu);
    // The contract's largest sizes may fill the card's memory.
    if (checks.front().status == Status::passed)
      checks = verdict({{Purpose::main, checks},
                        {Purpose::search, run_on_gpu(program, "[search]", kind::answers, true)}});
    add(checks);
    const bool hung = std::ranges::count(checks, topic::endless_loop, &Check::topic) > 0;
    if (hung || stops_at(kind::answers)) {
      return skip(declared({kind::hazards, kind::speed}), "gpu", "the answer is wrong");
    }
    if (answer_.exercise().has(kind::hazards))
      add({run_sanitizers(machine_, answer_, program, grading_.seed)});
    if (answer_.exercise().has(kind::speed)) speed(program);
  }

  void speed(const Path& program) {
    if (!grading_.timed) return skip({kind::speed}, "gpu", "timing was not asked for");
    if (result_.status_of(kind::hazards) == Status::failed ||
        result_.status_of(kind::answers) == Status::failed) {
      return skip({kind::speed}, "gpu", "code is timed only if it is right and has no hazards");
    }
    add(run_on_gpu(program, "[speed]", kind::speed, true));
  }

  std::vector<Check> run_on_gpu(const Path& program, const std::string& tests,
                                const std::string& kind, bool alone) const {
    const GpuLock lock(machine_, alone ? GpuLock::Use::exclusive : GpuLock::Use::shared);
    return run_tests({"gpu", program, {tests}, {kind}, grading_.seed}, answer_);
  }

  bool stops_at(const std::string& kind) const {
    return !grading_.thorough && result_.status_of(kind) == Status::failed;
  }

  Kinds declared(Kinds kinds) const {
    std::erase_if(kinds, [&](const std::string& kind) {
      return kind != kind::answers && !answer_.exercise().has(kind);
    });
    return kinds;
  }

  void add(const std::vector<Check>& checks) {
    result_.checks.insert(result_.checks.end(), checks.begin(), checks.end());
  }

  void skip(const Kinds& kinds, const std::string& on, const std::string& reason) {
    for (const std::string& kind : kinds)
      result_.checks.push_back({kind, on, Status::not_checked, reason});
  }

  const Toolchain& tools_;
  const Machine& machine_;
  const Grading& grading_;
  Answer answer_;
  Build build_;
  Result& result_;
};

}  // namespace

Result grade(const Catalog& catalog, const Machine& machine, const Exercise& exercise,
             const Grading& grading, const FollowUp& follow_up) {
  Result result{.name = exercise.name, .chapter = exercise.chapter, .max_points = exercise.points};
  if (is_started(catalog, exercise, grading.folder)) {
    Grader(catalog, machine, exercise, grading, result).run(follow_up);
  } else {
    result.sources[exercise.file()] = checksum(grading.folder / exercise.file());
  }
  result.explanation = explain(catalog, exercise, grading, result);
  return result;
}

std::uint64_t fresh_seed() { return std::random_device()() % 100'000; }  // short enough to retype

}  // namespace tool
