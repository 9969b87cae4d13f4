#include "common/simulator/checks/convergence.hpp"

#include "tests/simulator/script.hpp"

using namespace script;
using Meetings = Script<Convergence>;

TEST_CASE_METHOD(Meetings,
                 "threads must wait at one barrier of the source, however it was compiled") {
  std::array waiters{Waiter{actor({0, 0}), all_lanes}, Waiter{actor({0, 32}), all_lanes}};
  check.on_barrier({waiters, false});
  const Trace own = std::exchange(sites[1].trace, sites[0].trace);
  check.on_barrier({waiters});
  CHECK(hazards.empty());
  sites[1].trace = own;
  check.on_barrier({waiters});
  REQUIRE(kinds() == Kinds{"divergent-barrier"});
  CHECK(message_of(hazards[0]) ==
        "thread 0 of block 0 waits at this barrier, but thread 32 of block 0 waits at another");
}

TEST_CASE_METHOD(Meetings, "a thread may not go round a barrier") {
  const std::array waiters{Waiter{actor({}), 1}};
  check.on_barrier({waiters, true, 1});
  CHECK(kinds() == Kinds{"divergent-barrier"});
}

TEST_CASE_METHOD(Meetings, "a deadlock gives each place at which threads wait, pollers first") {
  const Actor at_barrier = actor({0, 32});
  const std::array waiters{Waiter{at_barrier, 2}, Waiter{at_barrier, 4},
                           Waiter{actor({1}), 1, Waiter::Reason::memory}};
  check.on_deadlock({waiters});
  REQUIRE(kinds() == Kinds{"deadlock"});
  CHECK(hazards[0].where[0].line == 2);
  REQUIRE(hazards[0].others.size() == 1);
  CHECK(hazards[0].others[0][0].line == 1);
}
