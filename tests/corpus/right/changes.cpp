// Changes to the reference that look alarming, or unusual, and are correct.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;
using tool::Status;

namespace {

struct WithAsynchronousCopy : Answer {
  explicit WithAsynchronousCopy(const std::string& wait) : Answer("tiled_gram") {
    include("cuda_pipeline_primitives.h");
    change("left[ty][tx] = element(x, cases, variables, start + tx, first_row + ty);",
           "if (start + tx >= cases || first_row + ty >= variables) left[ty][tx] = 0;\n"
           "else __pipeline_memcpy_async(&left[ty][tx], x + (first_row + ty) * cases + start + tx, "
           "4);\n"
           "__pipeline_commit();\n" +
               wait);
  }
};

}  // namespace

TEST_CASE("vector_add: CRLF and a byte-order mark") {
  Answer("vector_add")
      .change("#include \"chapters", "\xef\xbb\xbf#include \"chapters")
      .change_all("\n", "\r\n")
      .passes();
}

TEST_CASE("vector_add: racing writes of one value") {
  Answer("vector_add")
      .change(
          "const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;",
          "const std::size_t i = min(std::size_t{blockIdx.x} * blockDim.x + threadIdx.x, n - 1);")
      .passes();
}

TEST_CASE("vector_add: one thread in four takes four elements") {
  Answer("vector_add")
      .change("const std::size_t i", "std::size_t i")
      .change("if (i < n) {",
              "if (i % 4 != 0) return;\n  for (int k = 0; k < 4 && i < n; ++k, ++i) {")
      .passes();
}

TEST_CASE("vector_add: NULL as an argument and a launch in a macro") {
  Answer("vector_add")
      .change("float* out, std::size_t n) {", "float* out, std::size_t n, int*) {")
      .change("  add<<<blocks, block_size, 0, stream>>>(a, b, out, n);",
              "#define LAUNCH(kernel, ...) kernel<<<blocks, block_size, 0, stream>>>(__VA_ARGS__)\n"
              "  LAUNCH(add, a, b, out, n, NULL);")
      .passes();
}

TEST_CASE("vector_add: brackets that an editor has pulled apart") {
  Answer("vector_add").change("<<<", " << <").change(">>>", " >> > ").passes();
}

TEST_CASE("vector_add: hands its kernel a __device__ lambda") {
  Answer("vector_add")
      .change("__global__ void add(", "template <typename Sum>\n__global__ void add(Sum sum, ")
      .change("a[i] + b[i]", "sum(a[i], b[i])")
      .change(">>>(", ">>>([] __device__(float x, float y) { return x + y; }, ")
      .passes();
}

TEST_CASE("vector_add: a warning is shown and is not fatal") {
  const tool::Result result =
      Answer("vector_add").change("  if (i < n)", "  int spare;\n  if (i < n)").grade();
  CHECK(result.status == Status::passed);
  CHECK(result.explanation.find("\"spare\" was declared") != std::string::npos);
}

TEST_CASE("vector_add: inline PTX") {
  Answer("vector_add")
      .change("out[i] = a[i] + b[i];",
              R"(asm("add.f32 %0, %1, %2;" : "=f"(out[i]) : "f"(a[i]), "f"(b[i]));)")
      .passes();
}

TEST_CASE("tree_dot: threads return once the tree has no use for them") {
  Answer("tree_dot")
      .change("if (thread < half) partial", "if (thread >= half) return;\n    partial")
      .passes();
}

TEST_CASE("tiled_gram: takes all the shared memory that its arrays leave") {
  Answer("tiled_gram")
      .change("dim3(tile, tile), 0,", "dim3(tile, tile), 48 * 1024 - 4 * tile * (2 * tile + 1),")
      .passes();
}

TEST_CASE("atomic_dot: a compare-and-swap loop") {
  Answer("atomic_dot")
      .change(
          "atomicAdd(result, a[i] * b[i]);",
          "int* bits = (int*)result;\n"
          "for (int seen = *bits, guess = ~seen; seen != guess;) {\n"
          "  guess = seen;\n"
          "  seen = atomicCAS(bits, guess, __float_as_int(__int_as_float(guess) + a[i] * b[i]));\n"
          "}")
      .passes();
}

TEST_CASE("atomic_dot: takes the total out by exchange and puts it back") {
  Answer("atomic_dot")
      .change("atomicAdd(result, a[i] * b[i]);",
              "float held = a[i] * b[i];\n"
              "while (held != 0) held = atomicExch(result, atomicExch(result, 0.0f) + held);")
      .passes();
}

TEST_CASE("atomic_dot: on the default stream between two waits") {
  Answer("atomic_dot")
      .change("  dot<<<", "  CUDA_CHECK(cudaStreamSynchronize(stream));\n  dot<<<")
      .change(", 0, stream>>>", ">>>")
      .change("cudaGetLastError()", "cudaDeviceSynchronize()")
      .passes();
}

TEST_CASE("atomic_dot: a reference to device memory and libcu++") {
  Answer("atomic_dot")
      .include("cuda/atomic")
      .change("float* result,\n                    std::size_t n) {",
              "float& result, std::size_t n) {")
      .change("(a, b, result, n)", "(a, b, *result, n)")
      .change("atomicAdd(result, a[i] * b[i])",
              "cuda::atomic_ref<float, cuda::thread_scope_device>(result).fetch_add(\n"
              "a[i] * b[i], cuda::memory_order_relaxed)")
      .passes();
}

TEST_CASE("scramble: tries to pin the memory and goes on if it cannot") {
  Answer("scramble")
      .change("  // The copies cost",
              "  const bool pinned = cudaHostRegister(host_values, 4 * n, 0) == cudaSuccess;\n"
              "  cudaGetLastError();\n  //")
      .change(
          "cudaMemcpyDeviceToHost));",
          "cudaMemcpyDeviceToHost));\n  if (pinned) CUDA_CHECK(cudaHostUnregister(host_values));")
      .passes();
}

TEST_CASE("vector_add: a header of libcu++") {
  Answer("vector_add").include("cuda/barrier").passes();
}

TEST_CASE("fast_gram: leaves it to nvcc to keep loaded values in registers") {
  Answer("fast_gram")
      .change("  rows.load(c, ty, left);\n", "")
      .change("      sums[i][j] +=", "      rows.load(c, ty, left);\n      sums[i][j] +=")
      .passes();
}

TEST_CASE("tiled_gram: an asynchronous copy") {
  WithAsynchronousCopy("__pipeline_wait_prior(0);").passes();
}

TEST_CASE("tiled_gram: no wait for an asynchronous copy") {
  WithAsynchronousCopy("").fails("answers", "copy-in-flight", "left[ty]");
}

TEST_CASE("tiled_gram: the barrier before the wait for an asynchronous copy") {
  WithAsynchronousCopy("")
      .change("    for (int c = 0;", "    __pipeline_wait_prior(0);\n    for (int c = 0;")
      .fails("hazards", "race-in-block")
      .says("until its thread has waited for it");
}

TEST_CASE("softmax: cooperative groups reduce over two warps") {
  Answer("softmax")
      .include("cooperative_groups.h")
      .include("cooperative_groups/reduce.h")
      .change("warp_size = 32", "warp_size = 64")
      .change("block_size = 128", "block_size = 64")
      .change("largest = warp_max(largest);", R"(
          namespace cg = cooperative_groups;
          __shared__ cg::block_tile_memory<64> memory;
          auto team = cg::tiled_partition<64>(cg::this_thread_block(memory));
          largest = cg::reduce(team, largest, cg::greater<float>());)")
      .change("warp_sum(sum)", "cg::reduce(team, sum, cg::plus<float>())")
      .passes();
}
