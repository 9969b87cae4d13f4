#include "tests/runtime/fixture.hpp"

namespace {

struct Capture : Runtime {
  Capture() { CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)); }
  cudaError_t end() { return cudaStreamEndCapture(stream, graph.address()); }

  void launch_twice() {
    workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
    CUDA_CHECK(cudaGraphInstantiate(executable.address(), graph));
    for (int i = 0; i < 2; ++i) CUDA_CHECK(cudaGraphLaunch(executable, stream));
  }

  workbook::Handle<cudaGraph_t, cudaGraphDestroy> graph;
};

}  // namespace

TEST_CASE_METHOD(Capture,
                 "captured work runs at each launch, even if the graph is then destroyed") {
  CHECK(count(counter, stream) == cudaSuccess);
  CHECK(end() == cudaSuccess);
  CHECK(counted() == 0);
  launch_twice();
  CHECK(counted() == 2);
}

TEST_CASE_METHOD(Capture, "a second capture adds to a graph, after the nodes that it is given") {
  CUDA_CHECK(count(counter, stream));
  CUDA_CHECK(end());
  cudaGraphNode_t first = nullptr;
  std::size_t nodes = 1;
  CUDA_CHECK(cudaGraphGetNodes(graph, &first, &nodes));
  CHECK(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1,
                                      cudaStreamCaptureModeGlobal) == cudaSuccess);
  CUDA_CHECK(count(counter, stream));
  CHECK(cudaStreamEndCapture(stream, nullptr) == cudaSuccess);

  workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  cudaGraphInstantiateParams parameters{};
  parameters.result_out = cudaGraphInstantiateError;
  CHECK(cudaGraphInstantiateWithParams(executable.address(), graph, &parameters) == cudaSuccess);
  CHECK(parameters.result_out == cudaGraphInstantiateSuccess);
  CUDA_CHECK(cudaGraphLaunch(executable, stream));
  CHECK(counted() == 2);
}

TEST_CASE_METHOD(Capture, "work on the default stream drops out of a non-blocking capture") {
  CHECK(count(counter, nullptr) == cudaSuccess);
  CHECK(end() == cudaSuccess);
  launch_twice();
  CHECK(counted() == 1);
}

TEST_CASE_METHOD(Capture, "a captured copy reads host memory at each launch, not at the capture") {
  int value = 1;
  CHECK(cudaMemcpyAsync(counter, &value, sizeof value, cudaMemcpyDefault, stream) == cudaSuccess);
  CHECK(end() == cudaSuccess);
  value = 2;
  launch_twice();
  CHECK(counted() == 2);
}

TEST_CASE_METHOD(Capture, "another stream joins a capture through events") {
  const workbook::Stream other;
  const workbook::Event event;
  event.record(stream);
  CUDA_CHECK(cudaStreamWaitEvent(other, event));
  CUDA_CHECK(count(counter, other));
  event.record(other);
  CUDA_CHECK(cudaStreamWaitEvent(stream, event));
  CHECK(end() == cudaSuccess);
  launch_twice();
  CHECK(counted() == 2);
}

TEST_CASE_METHOD(Capture, "waiting or allocating spoils a capture") {
  void* pointer = nullptr;
  SECTION("the stream") {
    CHECK(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
  }
  SECTION("the device") { CHECK(cudaDeviceSynchronize() == cudaErrorStreamCaptureUnsupported); }
  SECTION("cudaMalloc") { CHECK(cudaMalloc(&pointer, 4) == cudaErrorStreamCaptureUnsupported); }
  CHECK(count(counter, stream) == cudaErrorStreamCaptureInvalidated);
  CHECK(end() == cudaErrorStreamCaptureInvalidated);
}

TEST_CASE_METHOD(Capture, "stream-ordered memory and questions about the card may be captured") {
  void* pointer = nullptr;
  cudaDeviceProp card{};
  CHECK(cudaMallocAsync(&pointer, 4, stream) == cudaSuccess);
  CHECK(cudaFreeAsync(pointer, stream) == cudaSuccess);
  CHECK(cudaGetDeviceProperties(&card, 0) == cudaSuccess);
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaErrorIllegalState);
  CHECK(end() == cudaSuccess);
}

TEST_CASE_METHOD(Runtime, "the default stream cannot be captured, nor wait for a capture") {
  cudaGraph_t graph = nullptr;
  const workbook::Stream blocking(cudaStreamDefault);
  CHECK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) ==
        cudaErrorStreamCaptureUnsupported);
  CHECK(cudaStreamEndCapture(blocking, &graph) == cudaErrorIllegalState);
  CUDA_CHECK(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal));
  CHECK(count(counter, nullptr) == cudaErrorStreamCaptureImplicit);
  CHECK(cudaStreamEndCapture(blocking, &graph) == cudaErrorStreamCaptureInvalidated);
}

TEST_CASE_METHOD(Capture, "a stream that joins a capture must be waited for before it ends") {
  const workbook::Stream other;
  const workbook::Event event;
  event.record(stream);
  CUDA_CHECK(cudaStreamWaitEvent(other, event));
  CUDA_CHECK(count(counter, other));
  CHECK(end() == cudaErrorStreamCaptureUnjoined);
}

TEST_CASE_METHOD(Runtime, "a relaxed capture allows cudaMalloc, but no wait for the device") {
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  const workbook::DeviceBuffer<int> allowed(1);
  CHECK(cudaDeviceSynchronize() == cudaErrorStreamCaptureUnsupported);
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
}

TEST_CASE_METHOD(Runtime,
                 "a capture can neither wait for work from outside it nor launch a graph") {
  workbook::Handle<cudaGraph_t, cudaGraphDestroy> graph;
  workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  CUDA_CHECK(cudaGraphCreate(graph.address(), 0));
  CUDA_CHECK(cudaGraphInstantiate(executable.address(), graph));
  const workbook::Event outside;
  outside.record(stream);
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SECTION("an event") {
    CHECK(cudaStreamWaitEvent(stream, outside) == cudaErrorStreamCaptureIsolation);
  }
  SECTION("a graph") {
    CHECK(cudaGraphLaunch(executable, stream) == cudaErrorStreamCaptureUnsupported);
  }
  cudaGraph_t captured = nullptr;
  CHECK(cudaStreamEndCapture(stream, &captured) == cudaErrorStreamCaptureInvalidated);
}

TEST_CASE_METHOD(Capture, "nodes run in the order of their dependencies, not of their adding") {
  CUDA_CHECK(count(counter, stream));
  CUDA_CHECK(end());
  const auto child = std::move(graph);
  CUDA_CHECK(cudaGraphCreate(graph.address(), 0));
  cudaGraphNode_t counting = nullptr;
  cudaGraphNode_t setting = nullptr;
  const cudaMemsetParams forty{counter, 0, 40, sizeof(int), 1, 1};
  CUDA_CHECK(cudaGraphAddChildGraphNode(&counting, graph, nullptr, 0, child));
  CUDA_CHECK(cudaGraphAddMemsetNode(&setting, graph, nullptr, 0, &forty));
#if CUDART_VERSION >= 13000
  CUDA_CHECK(cudaGraphAddDependencies(graph, &setting, &counting, nullptr, 1));
#else
  CUDA_CHECK(cudaGraphAddDependencies(graph, &setting, &counting, 1));
#endif
  launch_twice();
  CHECK(counted() == 41);
}
