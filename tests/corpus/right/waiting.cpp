// Blocks that wait for each other, and less usual ways for the host to wait.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string add_to_result = "if (thread == 0) atomicAdd(result, partial_sums[0]);";

// Each block's first thread adds to the result between two pieces of code.
struct Guarded : Answer {
  Guarded(const std::string& before, const std::string& after) : Answer("tree_dot") {
    change("__global__", "__device__ int lock;\n__global__");
    change(add_to_result,
           "if (thread != 0) return;\n" + before + "\n*result += partial_sums[0];\n" + after);
  }
};

const std::string take_lock = "while (atomicCAS(&lock, 0, 1) != 0) {}";
const std::string free_lock = "__threadfence(); atomicExch(&lock, 0);";

// The clearing and the kernel are nodes of a graph, with or without an edge between them.
struct NodeByNode : Answer {
  explicit NodeByNode(const std::string& dependencies) : Answer("atomic_dot") {
    change("  dot<<<ceil_div(n, block_size), block_size, 0, stream>>>(a, b, result, n);", R"(
        cudaStreamCaptureStatus capture;
        cudaStreamIsCapturing(stream, &capture);
        if (capture != cudaStreamCaptureStatusNone)
          return dot<<<ceil_div(n, block_size), block_size, 0, stream>>>(a, b, result, n);
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        cudaGraphNode_t clear, add;
        void* arguments[] = {&a, &b, &result, &n};
        const cudaMemsetParams zero{result, 0, 0, 4, 1, 1};
        const cudaKernelNodeParams kernel{(void*)dot, dim3(ceil_div(n, block_size)),
                                          block_size, 0, arguments};
        cudaGraphCreate(&graph, 0);
        cudaGraphAddMemsetNode(&clear, graph, nullptr, 0, &zero);
        cudaGraphAddKernelNode(&add, graph, )" + dependencies + R"(, &kernel);
        cudaGraphInstantiate(&executable, graph);
        cudaGraphLaunch(executable, stream);
        cudaGraphExecDestroy(executable);
        cudaGraphDestroy(graph);)");
  }
};

}  // namespace

TEST_CASE("atomic_dot: a graph built node by node") { NodeByNode("&clear, 1").passes(); }

TEST_CASE("atomic_dot: a graph that lacks an edge") {
  NodeByNode("nullptr, 0").fails("hazards", "race-in-graph");
}

TEST_CASE("tree_dot: a lock between blocks is safe") {
  const tool::Result result = Guarded(take_lock + "__threadfence();", free_lock).grade();
  INFO(result.explanation);
  CHECK(result.status_of("answers") == tool::Status::passed);
  CHECK(result.status_of("hazards") == tool::Status::passed);
}

TEST_CASE("tree_dot: no fence after taking a lock") {
  Guarded(take_lock, free_lock).fails("hazards", "missing-fence", "*result +=");
}

TEST_CASE("tree_dot: a lock that is never given back") {
  Guarded(take_lock + "__threadfence();", "").fails_at_once("hazards", "deadlock", "atomicCAS");
}

TEST_CASE("tree_dot: blocks split their update over two atomics") {
  Answer("tree_dot")
      .change("atomicAdd(result, partial_sums[0])",
              "atomicExch(result, atomicAdd(result, 0.0f) + partial_sums[0])")
      .fails("answers", "part-counted")
      .says("elements 0 to 31 alone");
}

TEST_CASE("repeatable_dot: one kernel with a barrier across its grid") {
  Answer("repeatable_dot")
      .include("cooperative_groups.h")
      .change("std::size_t quads, float* partial_sums) {",
              "std::size_t quads, float* partial_sums, float* result) {")
      .change("  store_block_sum(sum, &partial_sums[blockIdx.x]);", R"(
          store_block_sum(sum, &partial_sums[blockIdx.x]);
          cooperative_groups::this_grid().sync();
          if (blockIdx.x > 0) return;
          sum = 0;
          for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) sum += partial_sums[i];
          store_block_sum(sum, result);)")
      .change("blocks_per_multiprocessor = 4", "blocks_per_multiprocessor = 1")
      .change("sum_products<<<blocks, block_size, 0, stream>>>(a, b, n, quads, partial_sums);",
              "void* arguments[] = {&a, &b, &n, (void*)&quads, &partial_sums, &result};")
      .change("sum_partials<<<1, block_size, 0, stream>>>(partial_sums, blocks, result);",
              "cudaLaunchCooperativeKernel((void*)sum_products, blocks, block_size, arguments, 0, "
              "stream);")
      .passes();
}

TEST_CASE("first_launch: asks until the stream is done") {
  Answer("first_launch")
      .change("  // This copy waits",
              "  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {}\n"
              "  cudaGetLastError();\n  //")
      .passes();
}

TEST_CASE("streamed_scramble: the host polls a count that host functions lower") {
  Answer("streamed_scramble")
      .include("atomic")
      .change("  for (const Stream& stream : streams) stream.synchronize();", R"(
          std::atomic<int> left = stream_count;
          for (const Stream& stream : streams)
            cudaLaunchHostFunc(stream, [](void* p) { --*static_cast<std::atomic<int>*>(p); }, &left);
          while (left > 0) {})")
      .passes();
}

TEST_CASE("streamed_scramble: a host thread for each stream, which waits for each piece") {
  Answer("streamed_scramble")
      .include("thread")
      .change("  for (std::size_t start = 0; start < n; start += piece) {", R"(
          const auto work = [&](std::size_t first) {
            for (std::size_t start = first * piece; start < n; start += stream_count * piece) {)")
      .change("  }\n  for (const Stream& stream : streams) stream.synchronize();", R"(
              stream.synchronize();
            }
          };
          const std::jthread threads[]{std::jthread(work, 0), std::jthread(work, 1),
                                       std::jthread(work, 2), std::jthread(work, 3)};)")
      .passes();
}
