#include "common/lab/measure/graph.hpp"

#include <cmath>
#include <deque>

#include "common/lab/measure/settings.hpp"

namespace lab {
namespace {

constexpr double graph_seconds = 0.002;  // as in pytorch_peers.py

double behind_another_call(const Action& action) {
  action();
  return by_events(action);
}

}  // namespace

std::vector<Timing> time_from_graphs(const std::vector<Task>& tasks) {
  if (settings().once) return time_in_turn(tasks);
  std::deque<Graph> graphs;
  std::vector<Task> replays;
  std::vector<double> calls;
  for (const Task& task : tasks) {
    until_idle(task.run);  // a library sets itself up in its first call, which cannot be captured
    calls.push_back(std::ceil(graph_seconds / until_idle(task.run)));
    const Graph& graph = graphs.emplace_back(task.run, static_cast<std::size_t>(calls.back()));
    replays.push_back({[&graph] { graph.replay(); }, task.poison, task.verify});
  }
  std::vector<Timing> times = time_in_turn(replays, behind_another_call);
  for (std::size_t i = 0; i < times.size(); ++i) times[i] = times[i].scaled(1 / calls[i]);
  return times;
}

}  // namespace lab
