// Time a step of GPT-2 with more and more layers, with and without a graph.
#include "chapters/ch12/lab/random_model.hpp"
#include "common/lab/lab.hpp"
#include "common/lab/measure/graph.hpp"

namespace ch12 {
namespace {

using namespace lab;

void measure() {
  const RandomModel model;
  for (int layers = 0; layers <= model.gpt2().layer_count; layers += 2) {
    const Task step = model.step(layers);
    const Graph graph(step.run, 1);
    const Task replay{[&] { graph.replay(); }, step.poison, step.verify};
    record("plain launches", layers, time(step, until_idle));
    record("a graph", layers, time(replay, until_idle));
  }
}

Sentences finding(const Results& results) {
  const Series graph = results["a graph"];
  const double of_layers = graph.last().value - graph.first().value;
  return {say("With {} layers, a graph makes {} tokens a second, which is {} "
              "times as many as plain launches make.",
              {count(graph.last().x), figure(1 / graph.last().value),
               figure((results["plain launches"] / graph).last().value)}),
          say("In the graph, the layers take {}% of the time. The rest is the "
              "embedding and the logits.",
              {figure(100 * of_layers / graph.last().value)})};
}

const Lab experiment({.number = 1,
                      .name = "layers",
                      .title = "One step of GPT-2",
                      .x = {"layers"},
                      .value = {"time"},
                      .parts = {{"gpt2_step", measure}},
                      .finding = finding});

}  // namespace
}  // namespace ch12
