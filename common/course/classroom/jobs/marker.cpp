#include "common/course/classroom/jobs/marker.hpp"

#include <unistd.h>

#include <array>
#include <mutex>

#include "common/course/classroom/jobs/attempt.hpp"
#include "common/course/classroom/jobs/blame.hpp"

namespace classes {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// The reference solution's mark on this machine. One that passes is kept for the rest of the run.
Mark reference_mark(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                    const Sandbox& sandbox, const std::string& exercise, bool afresh) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const Gradebook controls{book.work()};
  const std::string machine = host_name() + sandbox.machine().gpu_id;
  Marks marks = controls.load(machine);
  Mark& mark = marks[exercise];
  if (afresh || !mark.result || mark.result->status_of(kind::answers) != tool::Status::passed) {
    mark = attempt(catalog, plan, sandbox, catalog.root / "solutions", {exercise}).at(exercise);
    controls.save(machine, marks);
  }
  return mark;
}

}  // namespace

void mark_student(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                  const Sandbox& sandbox, const Job& job) {
  const Path answers = book.answers(job.student);
  Marks marks = attempt(catalog, plan, sandbox, answers, job.exercises);
  for (const std::string& name : job.exercises) {
    const Evidence evidence{
        [&](bool afresh) { return reference_mark(catalog, book, plan, sandbox, name, afresh); },
        [&] { return attempt(catalog, plan, sandbox, answers, {name}).at(name); },
        out_of_memory_kills};
    marks[name] = confirmed(marks[name], evidence);
  }
  for (auto& [name, mark] : marks) {
    mark.fingerprint = job.fingerprint + (job.tests.contains(name) ? job.tests.at(name) : "");
    mark.gpu = sandbox.machine().gpu_works ? sandbox.machine().gpu_name : "";
  }
  marks.merge(book.load(job.student));
  book.save(job.student, marks);
}

}  // namespace classes
