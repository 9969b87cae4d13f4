#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/simulator/include/simulation.hpp"
#include "tests/runtime/fixture.hpp"

using Catch::Matchers::ContainsSubstring;
using sim::Code;
using workbook::Event;
using workbook::Stream;

namespace {

// Collects what the simulator reports.
struct Reports {
  Reports() {
    sim::simulation().on_diagnostic([this](const sim::Diagnostic& diagnostic) {
      codes.push_back(diagnostic.code);
      text += diagnostic.detail;
    });
  }
  Reports(const Reports&) = delete;
  ~Reports() {
    sim::simulation().on_diagnostic([](const sim::Diagnostic&) {});
  }

  std::vector<Code> found() const {
    cudaDeviceSynchronize();
    return codes;
  }

  std::vector<Code> codes;
  std::string text;
};

struct Watched : Runtime, Reports {
  static int* allocate_in(cudaStream_t owner) {
    int* buffer = nullptr;
    CUDA_CHECK(cudaMallocAsync(&buffer, sizeof(int), owner));
    return buffer;
  }

  static void make_wait(cudaStream_t later, cudaStream_t earlier) {
    const Event event;
    event.record(earlier);
    CUDA_CHECK(cudaStreamWaitEvent(later, event));
  }

  Stream other;
};

}  // namespace

TEST_CASE_METHOD(Watched, "a copy's source and target may interleave, but not overlap") {
  const workbook::DeviceBuffer<int> buffer(8);
  int* first = buffer.data();
  CUDA_CHECK(cudaMemset(first, 0, buffer.bytes()));
  CUDA_CHECK(cudaMemcpy(first + 4, first, 16, cudaMemcpyDefault));
  CUDA_CHECK(cudaMemcpy2D(first + 1, 8, first, 8, 4, 4, cudaMemcpyDefault));
  CHECK(found().empty());
  SECTION("in one row") { CUDA_CHECK(cudaMemcpy(first + 3, first, 16, cudaMemcpyDefault)); }
  SECTION("in different rows") {
    CUDA_CHECK(cudaMemcpy2D(first, 8, first + 2, 8, 4, 3, cudaMemcpyDefault));
  }
  CHECK(found() == std::vector{Code::overlapping_copy});
}

TEST_CASE_METHOD(Watched, "another stream may use stream-ordered memory between two events") {
  int* buffer = allocate_in(stream);
  make_wait(other, stream);
  CUDA_CHECK(cudaMemsetAsync(buffer, 0, sizeof(int), other));
  CUDA_CHECK(count(buffer, other));
  make_wait(stream, other);
  CUDA_CHECK(cudaFreeAsync(buffer, stream));
  CHECK(found().empty());
}

TEST_CASE_METHOD(Watched, "another stream must wait for a stream-ordered allocation") {
  int* buffer = allocate_in(stream);
  CUDA_CHECK(cudaMemsetAsync(buffer, 0, sizeof(int), other));
  SECTION("if the use runs first") { other.synchronize(); }
  SECTION("if the allocation runs first") { stream.synchronize(); }
  CHECK(found() == std::vector{Code::race_between_streams});
  CUDA_CHECK(cudaFree(buffer));
}

TEST_CASE_METHOD(Watched,
                 "cudaFreeAsync must wait for a use on another stream, even one that is lucky") {
  int* buffer = allocate_in(stream);
  CUDA_CHECK(cudaMemsetAsync(buffer, 0, sizeof(int), stream));
  stream.synchronize();
  CUDA_CHECK(count(buffer, other));
  CUDA_CHECK(cudaFreeAsync(buffer, stream));
  other.synchronize();
  CHECK(found() == std::vector{Code::race_between_streams});
}

TEST_CASE_METHOD(Watched, "a graph's scratch memory exists during each launch, and not after it") {
  workbook::Handle<cudaGraph_t, cudaGraphDestroy> graph;
  workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  int* scratch = allocate_in(stream);
  CUDA_CHECK(cudaMemsetAsync(scratch, 0, sizeof(int), stream));
  CUDA_CHECK(count(scratch, stream));
  CUDA_CHECK(cudaFreeAsync(scratch, stream));
  CUDA_CHECK(cudaStreamEndCapture(stream, graph.address()));
  CUDA_CHECK(cudaGraphInstantiate(executable.address(), graph));
  CUDA_CHECK(cudaGraphLaunch(executable, stream));
  CUDA_CHECK(cudaGraphLaunch(executable, other));
  CHECK(found().empty());
  CUDA_CHECK(cudaMemset(scratch, 0, sizeof(int)));
  CHECK(found() == std::vector{Code::use_after_free});
}

TEST_CASE_METHOD(Watched, "cudaMemcpy to an array names the function that is needed") {
  workbook::Handle<cudaArray_t, cudaFreeArray> array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  CUDA_CHECK(cudaMallocArray(array.address(), &format, 1));
  CHECK(cudaMemcpy(array, counter, sizeof(int), cudaMemcpyDefault) == cudaErrorInvalidValue);
  CHECK_THAT(text, ContainsSubstring("cudaMemcpy2DToArray"));
}

TEST_CASE_METHOD(Reports, "a reset frees memory, so a kernel that uses it afterwards is stopped") {
  int* buffer = nullptr;
  CUDA_CHECK(cudaMalloc(&buffer, sizeof(int)));
  CUDA_CHECK(cudaDeviceReset());
  cudaGetLastError();  // a reset keeps an earlier test's
  CUDA_CHECK(count(buffer, nullptr));
  CHECK(found() == std::vector{Code::use_after_free});
  CUDA_CHECK(cudaDeviceReset());
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}
