#include "chapters/ch01/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/handle.hpp"

namespace workbook {

void graph_replay(const Work& work, int per_graph, int replays,
                  cudaStream_t stream) {
  // During a capture the stream runs nothing. It takes notes.
  Handle<cudaGraph_t, cudaGraphDestroy> graph;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < per_graph; ++i) work(stream);
  CUDA_CHECK(cudaStreamEndCapture(stream, graph.address()));

  // This does once the preparation that each plain launch would repeat.
  Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  CUDA_CHECK(cudaGraphInstantiate(executable.address(), graph));

  // Launches that are still queued outlive the handles, so no wait is needed.
  for (int i = 0; i < replays; ++i) {
    CUDA_CHECK(cudaGraphLaunch(executable, stream));
  }
}

}  // namespace workbook
