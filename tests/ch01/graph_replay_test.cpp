#include "chapters/ch01/contract.hpp"
#include "common/grading/grading.hpp"

using namespace grading;

namespace {

class Replay {
 public:
  Replay(int per_graph, int replays)
      : trial("per_graph = {} and replays = {}", per_graph, replays),
        counter(trial.in_out<int>("counter", {0})),
        per_graph_(per_graph),
        replays_(replays) {}

  void check() {
    counter.set(0, 0);
    int calls = 0;
    const auto work = [&](cudaStream_t stream) {
      ++calls;
      increment(counter, stream);
    };
    trial.run(
        [&](cudaStream_t stream) { workbook::graph_replay(work, per_graph_, replays_, stream); });
    expect(calls == per_graph_,
           {topic::work_calls,
            fmt::format("the number of calls to work is {}, not {}", calls, per_graph_)});
    const int effects = counter.download()[0];
    expect(effects == per_graph_ * replays_,
           {topic::work_effects,
            fmt::format("the number of times that the work takes effect is {}, not {}", effects,
                        per_graph_ * replays_)});
  }

  Trial trial;
  Array<int> counter;

 private:
  int per_graph_;
  int replays_;
};

}  // namespace

TEST_CASE("graph_replay calls the work per_graph times, and replays its effect", "[answers]") {
  for (const int per_graph : {1, 3, 20}) {
    for (const int replays : {1, 2, 7}) Replay(per_graph, replays).check();
  }
}

TEST_CASE("graph_replay takes a long graph, and many replays", "[answers][large]") {
  Replay(1031, 2).check();
  Replay(1, 4099).check();
}

TEST_CASE("graph_replay instantiates once", "[technique]") {
  Replay replay(3, 5);
  replay.check();
  const Activity& activity = replay.trial.activity();
  const auto instantiations = calls_to(activity, "cudaGraphInstantiate");
  const auto launches = calls_to(activity, "cudaGraphLaunch");
  expect_technique(
      instantiations == 1,
      {topic::instantiation, fmt::format("a graph is instantiated {} times", instantiations)});
  expect_technique(launches == 5,
                   {topic::instantiation, fmt::format("a graph is launched {} times", launches)});
  note(fmt::format("one graph of {} nodes, launched {} times", activity.graph_nodes, launches));
}

TEST_CASE("graph_replay beats plain launches", "[speed]") {
  constexpr int per_graph = 100;
  constexpr int replays = 500;
  Replay replay(per_graph, replays);
  const auto timed_call = [&] {
    replay.check();
    return replay.trial.seconds();
  };
  const auto plain = [&] {
    for (int i = 0; i < per_graph * replays; ++i) increment(replay.counter, replay.trial.stream());
  };
  expect_speed(timed_call, {{"plain launches", plain}}, {1e-3 * per_graph * replays, "kernels/ms"});
}

TEST_CASE("graph_replay is right in ordinary cases", "[.ordinary]") { Replay(5, 4).check(); }

TEST_CASE("graph_replay runs a chosen case", "[.run]") {
  const auto chosen = choose({{"per_graph", 3, 1, 10'000}, {"replays", 2, 1, 10'000}});
  Replay(static_cast<int>(chosen[0]), static_cast<int>(chosen[1])).check();
}
