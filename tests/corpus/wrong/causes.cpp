// Mistakes whose first symptom belongs to another cause. The message must name the real one.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string last_addition = "if (thread == 0) atomicAdd(result, partial_sums[0]);";
const std::string volatile_poll = "*static_cast<volatile unsigned*>(&status.flag)";

}  // namespace

TEST_CASE("first_launch: cudaMalloc is given the pointer and not its address") {
  Answer("first_launch")
      .change("int sum = 0;", "int sum = 0, *spare = nullptr;\ncudaMalloc((void**)spare, 4);")
      .fails("hazards", "failed-call", "cudaMalloc")
      .says("not the address (&)");
}

TEST_CASE("time_per_call: the start is recorded before every call") {
  Answer("time_per_call")
      .change("++i) work(stream);", "++i) start.record(stream), work(stream);")
      .fails("answers", "units")
      .says("a single call");
}

TEST_CASE("scramble: the copy back counts elements") {
  Answer("scramble")
      .change("host_values, values.data(), values.bytes()", "host_values, values.data(), n")
      .fails("answers", "byte-count", "cudaMemcpy(host_values")
      .says("each element has 4");
}

TEST_CASE("scramble: a kernel on its own stream overtakes cudaMemcpy") {
  Answer("scramble")
      .include("common/cuda/stream.hpp")
      .change("  xorshift<<<", "  const Stream own;\n  xorshift<<<")
      .change("block_size>>>(values.data(), n, rounds);",
              "block_size, 0, own>>>(values.data(), n, rounds);\nown.synchronize();")
      .fails("hazards", "race-between-streams", "cudaMemcpy(values.data()");
}

TEST_CASE("graph_replay: an earlier call's graph is replayed") {
  Answer("graph_replay")
      .change(
          "  Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;\n"
          "  CUDA_CHECK(cudaGraphInstantiate(executable.address(), graph));",
          "static cudaGraphExec_t executable = nullptr;\n"
          "if (executable == nullptr) cudaGraphInstantiate(&executable, graph);")
      .fails_at_once("hazards", "use-after-free")
      .says("pointers that it was recorded with");
}

TEST_CASE("tree_dot: the partial sums are not shared") {
  Answer("tree_dot")
      .change("extern __shared__ float partial_sums[];", "float partial_sums[1024];")
      .fails("answers", "unset-variable")
      .says("no __shared__ memory");
}

TEST_CASE("tree_dot: a lock with no fence at all") {
  Answer("tree_dot")
      .change("__global__", "__device__ int lock;\n__global__")
      .change(last_addition,
              "if (thread != 0) return;\nwhile (atomicCAS(&lock, 0, 1) != 0) {}\n"
              "*result += partial_sums[0];\natomicExch(&lock, 0);")
      .fails("hazards", "race-between-blocks", "*result +=")
      .says("__threadfence() on each side");
}

TEST_CASE("tree_dot: a __device__ total is never reset") {
  Answer("tree_dot")
      .change("__global__",
              "__device__ float total;\n__global__ void finish(float* out) { *out = total; }\n"
              "__global__")
      .change("atomicAdd(result,", "atomicAdd(&total,")
      .change("(a, b, result, n);", "(a, b, result, n);\nfinish<<<1, 1, 0, stream>>>(result);")
      .fails("answers", "left-over", "atomicAdd(&total");
}

TEST_CASE("repeatable_dot: a float atomic on shared memory beside a harmless count") {
  Answer("repeatable_dot")
      .change("__device__ void store", "__device__ unsigned blocks;\n__device__ void store")
      .change("  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;",
              "if (threadIdx.x < warps) warp_sums[threadIdx.x] = 0;\n"
              "if (threadIdx.x == 0) atomicInc(&blocks, 0);\n"
              "__syncthreads();\n"
              "if (threadIdx.x % 32 == 0) atomicAdd(warp_sums, value);")
      .fails("answers", "not-repeatable", "atomicAdd(warp_sums");
}

TEST_CASE("monte_carlo_pi: only half of the count is cleared") {
  Answer("monte_carlo_pi")
      .change("sizeof *hits", "sizeof(int)")
      .fails("answers", "byte-count", "sizeof(int)");
}

TEST_CASE("monte_carlo_pi: a seed is blamed only if it is the cause") {
  const auto explanation = [](const std::string& before, const std::string& after) {
    const tool::Result result = Answer("monte_carlo_pi").change(before, after).grade();
    CHECK(result.status_of("answers") == tool::Status::failed);
    return result.explanation;
  };
  CHECK(explanation("curand_init(seed,", "curand_init(0,").find("seed of 0") != std::string::npos);
  CHECK(explanation("2 * pair < samples;", "pair < samples / 64 * 32;").find("seed of 0") ==
        std::string::npos);
}

TEST_CASE("heat: the grid waits for itself after an ordinary launch") {
  Answer("heat")
      .include("cooperative_groups.h")
      .change("  if (x >= width", "  cooperative_groups::this_grid().sync();\n  if (x >= width")
      .fails_at_once("hazards", "grid-barrier", "this_grid()");
}

TEST_CASE("fast_scan: a flag is polled by adding 0 with no fence after it") {
  Answer("fast_scan", "tests/corpus/right/first")
      .change(volatile_poll, "atomicAdd(&status.flag, 0)")
      .change("    __threadfence();\n    before", "    before")
      .fails("hazards", "missing-fence", "before +=");
}

TEST_CASE("fast_scan: a flag is polled by adding 0, with its fence") {
  Answer("fast_scan", "tests/corpus/right/first")
      .change(volatile_poll, "atomicAdd(&status.flag, 0)")
      .passes();
}

TEST_CASE("fast_scan: a flag is polled by a plain read") {
  Answer("fast_scan", "tests/corpus/right/first")
      .change(volatile_poll, "status.flag")
      .fails("hazards", "race-between-blocks", "status.flag")
      .says("must be volatile or atomic");
}

TEST_CASE("matmul: the sums are never cleared") {
  Answer("matmul")
      .change("wmma::fill_fragment(sums, 0.0f);", "")
      .fails("answers", "unset-variable", "mma_sync");
}

TEST_CASE("matmul: a leading dimension takes a tile past the end") {
  Answer("matmul")
      .change("b + t * n + column, n);", "b + t * n + column, k);")
      .fails("hazards", "out-of-bounds", "b + t * n")
      .says("leading dimension");
}
