#include "chapters/ch01/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch01/topics.hpp"

using namespace grading;
using namespace ch01;

namespace {

void check(Case& c) {
  const int per_graph = c.integer("per_graph");
  const int replays = c.integer("replays");
  const int effects = per_graph * replays;
  const Array<int> counter = c.trial().in_out<int>("counter", {0});
  int calls = 0;
  const auto work = [&](cudaStream_t stream) {
    ++calls;
    increment(counter, stream);
  };
  c.rate(1e-3 * effects, "kernels/ms");
  c.race("plain launches", [=, stream = c.trial().stream()] {
    for (int i = 0; i < effects; ++i) increment(counter, stream);
  });
  c.call([&](cudaStream_t stream) { workbook::graph_replay(work, per_graph, replays, stream); });
  expect(calls == per_graph,
         {work_calls, fmt::format("the number of calls to work is {}, not {}", calls, per_graph)});
  const int counted = counter.download()[0];
  expect(counted == effects,
         {work_effects, fmt::format("the number of times that the work takes effect is {}, not {}",
                                    counted, effects)});
}

void technique(const Problem& problem) {
  const Activity activity = problem.run({{3, 5}});
  const auto instantiations = calls_to(activity, "cudaGraphInstantiate");
  const auto launches = calls_to(activity, "cudaGraphLaunch");
  expect_technique(
      instantiations == 1,
      {instantiation, fmt::format("a graph is instantiated {} times", instantiations)});
  expect_technique(launches == 5,
                   {instantiation, fmt::format("a graph is launched {} times", launches)});
  note(fmt::format("one graph of {} nodes, launched {} times", activity.graph_nodes, launches));
}

const Tests tests({.parameters = {{"per_graph", 1, 10'000, {}, {1, 3, 20}},
                                  {"replays", 1, 100'000, {}, {1, 2, 7}}},
                   .check = check,
                   .large = {{{1031, 2}}, {{1, 4099}}},
                   .varied = {},
                   .ordinary = {{{5, 4}}},
                   .timed = {{{100, 500}}},
                   .shown = {{3, 2}},
                   .is_sampled = false,
                   .technique = technique});

}  // namespace
