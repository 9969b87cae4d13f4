#include "common/course/classroom/jobs/blame.hpp"

#include "tests/class/marking.hpp"

namespace classes {
namespace {

Mark scored(const std::vector<Check>& checks) {
  Mark mark = mark_of(checks);
  const bool failed = std::ranges::count(checks, Status::failed, &Check::status) > 0;
  if (mark.result) mark.result->status = failed ? Status::failed : Status::passed;
  return mark;
}

const Mark full_marks = scored({answers_pass, hazards_pass});
const Mark crash =
    scored({{"answers", "simulator", Status::failed, "out of memory", topic::crash}});

struct Blame : Marking {
  // The status and the exercise's cell in grades.csv.
  std::string standing(const Mark& first) {
    Mark mark = confirmed(
        first, {[&](bool afresh) { return afresh ? reference_now : reference; },
                [&] { return ++tries, second; }, [&] { return tries * kills_in_each_try; }});
    mark.fingerprint = "files";
    const std::string line = line_for(mark).substr(7);
    return line.substr(0, line.find(',', line.find(',') + 1));
  }

  Mark reference = full_marks;
  Mark reference_now = full_marks;
  Mark second = crash;
  long tries = 0;
  long kills_in_each_try = 0;
};

TEST_CASE_METHOD(Blame, "A failure stands only if the reference solution passes", "[blame]") {
  CHECK(standing(scored({answers_fail})) == "graded,0");
  CHECK(tries == 0);
  reference = scored({{"build", "nvcc", Status::failed, "cuda_runtime.h is missing"}});
  CHECK(standing(scored({answers_fail})) == "not graded,");
}

TEST_CASE_METHOD(Blame, "Speed is not asked for where the reference is too slow", "[blame]") {
  const Mark slow = scored({answers_pass, hazards_pass, too_slow});
  const auto ungraded = [&](const Mark& sound) {
    return row_for(confirmed(slow, {[&](bool) { return sound; }, {}, {}})).ungraded_points;
  };
  CHECK(ungraded(full_marks) == 0);
  CHECK(ungraded(slow) == 2);
}

TEST_CASE_METHOD(Blame, "A crash is the answer's if it repeats on a sound machine", "[blame]") {
  SECTION("whatever it prints") { CHECK(standing(crash) == "graded,0"); }
  SECTION("and not if it passes the second time") {
    second = full_marks;
    CHECK(standing(crash) == "graded,8");
  }
  SECTION("and not if the machine has broken since the reference passed") {
    reference_now = crash;
    CHECK(standing(crash) == "not graded,");
  }
  SECTION("and is in doubt if the kernel ran out of memory meanwhile") {
    kills_in_each_try = 1;
    CHECK(standing(crash) == "not checked,");
  }
}

TEST_CASE_METHOD(Blame, "The time limit on a sound machine is no fault of the machine", "[blame]") {
  CHECK(standing({.fault = "it was not done", .is_in_doubt = true}) == "not checked,");
  CHECK(tries == 0);
}

}  // namespace
}  // namespace classes
