// Work that is captured once and replayed.
#pragma once

#include <cstddef>
#include <vector>

#include "common/cuda/check.hpp"
#include "common/cuda/handle.hpp"
#include "common/lab/measure/timing.hpp"

namespace lab {

class Graph {
 public:
  // Captures `calls` calls of `action`.
  Graph(const Action& action, std::size_t calls) {
    workbook::Handle<cudaGraph_t, cudaGraphDestroy> graph;
    CUDA_CHECK(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
    try {
      for (std::size_t i = 0; i < calls; ++i) action();
    } catch (...) {
      cudaStreamEndCapture(stream(), graph.address());  // the stream is needed again
      cudaGetLastError();
      throw;
    }
    CUDA_CHECK(cudaStreamEndCapture(stream(), graph.address()));
    CUDA_CHECK(cudaGraphInstantiate(executable_.address(), graph));
  }

  void replay() const { CUDA_CHECK(cudaGraphLaunch(executable_, stream())); }

 private:
  workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

// Like time_in_turn(), but without the cost of launching. A sample is a graph of as many calls as
// last about 2 ms, and it is queued behind another replay of that graph.
std::vector<Timing> time_from_graphs(const std::vector<Task>& tasks);

inline constexpr const char* from_graphs_note =
    "Both are replayed from graphs, so the times exclude launch overhead.";

}  // namespace lab
