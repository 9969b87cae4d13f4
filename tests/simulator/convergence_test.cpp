#include "common/simulator/checks/convergence.hpp"

#include "tests/simulator/script.hpp"

using namespace script;
using Meetings = Script<Convergence>;

TEST_CASE_METHOD(Meetings,
                 "threads must wait at one barrier of the source, however it was compiled") {
  std::array parties{Party{actor({0, 0}), all_lanes}, Party{actor({0, 32}), all_lanes}};
  check.on_barrier({parties, false});
  const Trace own = std::exchange(sites[1].trace, sites[0].trace);
  check.on_barrier({parties});
  CHECK(hazards.empty());
  sites[1].trace = own;
  check.on_barrier({parties});
  REQUIRE(kinds() == Kinds{"divergent-barrier"});
  CHECK(hazards[0].text ==
        "thread 0 of block 0 waits at this barrier, but thread 32 of block 0 waits at another");
}

TEST_CASE_METHOD(Meetings, "a thread may not go round a barrier") {
  const std::array parties{Party{actor({}), 1}};
  check.on_barrier({parties, true, 1});
  CHECK(kinds() == Kinds{"divergent-barrier"});
}

TEST_CASE_METHOD(Meetings, "a deadlock gives each place at which threads wait, pollers first") {
  const Actor at_barrier = actor({0, 32});
  const std::array parties{Party{at_barrier, 2}, Party{at_barrier, 4},
                           Party{actor({1}), 1, Party::Reason::memory}};
  check.on_deadlock({parties});
  REQUIRE(kinds() == Kinds{"deadlock"});
  CHECK(hazards[0].where[0].line == 2);
  REQUIRE(hazards[0].others.size() == 1);
  CHECK(hazards[0].others[0][0].line == 1);
}
