#include "common/course/classroom/jobs/marker.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "common/course/classroom/jobs/attempt.hpp"
#include "common/tool/diagnostics.hpp"

namespace classes {
namespace {

using tool::Check;
using tool::Status;

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

bool lost_points(const Mark& mark) {
  return mark.result &&
         (mark.result->status == Status::failed || mark.result->status == Status::not_checked);
}

// The reference solutions' marks on this machine. Those that pass are kept for the rest of the run.
Marks references(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                 const Sandbox& sandbox, std::vector<std::string> exercises) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const Gradebook controls{book.work()};
  const std::string machine = host_name() + sandbox.machine().gpu_id;
  Marks marks = controls.load(machine);
  std::erase_if(exercises, [&](const std::string& name) {
    const auto known = marks.find(name);
    return known != marks.end() && known->second.result &&
           known->second.result->status_of(kind::answers) == Status::passed;
  });
  if (exercises.empty()) return marks;
  Marks fresh = attempt(catalog, plan, sandbox, catalog.root / "solutions", exercises);
  fresh.merge(marks);
  controls.save(machine, fresh);
  return fresh;
}

}  // namespace

void compare_with_reference(Mark& mark, const Mark& reference) {
  if (!mark.result) return;
  std::string cause = reference.fault;
  if (reference.result) {
    const tool::Result& sound = *reference.result;
    if (sound.status_of(kind::answers) != Status::passed)
      cause = tool::first_lines(sound.explanation, 3);
    for (const Check& failed : sound.checks) {
      if (failed.status != Status::failed) continue;
      if (failed.kind != kind::speed) cause = tool::first_lines(failed.message, 2);
    }
    // On some card the bar may be out of reach. That is no reason to withhold the other points.
    for (Check& check : mark.result->checks) {
      if (check.kind == kind::speed && check.status == Status::failed &&
          sound.status_of(kind::speed) == Status::failed) {
        check = {check.kind, check.on, Status::not_checked,
                 "the reference solution is too slow here too"};
      }
    }
  }
  if (!cause.empty())
    mark = {.fault = "the reference solution does not pass here either: " + cause};
}

void mark_student(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                  const Sandbox& sandbox, const Job& job) {
  Marks marks = attempt(catalog, plan, sandbox, book.answers(job.student), job.exercises);
  std::vector<std::string> failed;
  for (const std::string& name : job.exercises) {
    if (lost_points(marks.at(name))) failed.push_back(name);
  }
  if (!failed.empty()) {
    const Marks sound = references(catalog, book, plan, sandbox, failed);
    for (const std::string& name : failed) compare_with_reference(marks[name], sound.at(name));
  }
  for (auto& [name, mark] : marks) {
    mark.fingerprint = job.fingerprint;
    mark.gpu = sandbox.machine().gpu_works ? sandbox.machine().gpu_name : "";
  }
  marks.merge(book.load(job.student));
  book.save(job.student, marks);
}

}  // namespace classes
