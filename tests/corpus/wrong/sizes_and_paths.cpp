// Mistakes that no small case shows.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string grid = "min(n / 4 / block_size + 1, resident)";
const std::string no_elements = "  if (n == 0) return;";

}  // namespace

TEST_CASE("scramble: a count of bytes in an int") {
  Answer("scramble")
      .change_all("values.bytes()", "static_cast<int>(4 * n)")
      .fails("hazards", "past-32-bits", "cudaMemcpy");
}

TEST_CASE("vector_add: a grid capped at a million blocks and no loop") {
  Answer("vector_add")
      .change("<<<blocks,", "<<<min(blocks, std::size_t{1} << 20),")
      .fails("answers", "tail-unwritten");
}

TEST_CASE("vector_add: an offset in bytes that wraps") {
  Answer("vector_add")
      .change("+ b[i];", "+ *(const float*)((const char*)b + unsigned(i * 8) / 2);")
      .fails("answers", "wrong-value");
}

TEST_CASE("vector_add: wrong in a window of sizes") {
  Answer("vector_add")
      .change(no_elements, "  if (n >= 300'000 && n < 310'000) b = a;\n" + no_elements)
      .fails("answers", "wrong-value")
      .says("n = 30000");
}

TEST_CASE("vector_add: a kernel that treats one element apart") {
  Answer("vector_add")
      .change("out[i] = a[i] + b[i];", "out[i] = a[i] + b[i];\n if (n == 77777) out[i] = 0;")
      .fails("answers", "wrong-value");
}

TEST_CASE("fast_add: waits for the stream only when it is large") {
  Answer("fast_add", "tests/corpus/right/float4")
      .change_all("CUDA_CHECK(cudaGetLastError());",
                  "if (n > 50'000'000) cudaStreamSynchronize(stream);")
      .fails("hazards", "capture", "cudaStreamSynchronize");
}

TEST_CASE("repeatable_dot: a second pass with no loop") {
  Answer("repeatable_dot")
      .change(grid, "min(n / 4 / block_size + 1, std::size_t{4096})")
      .change("i < count; i += blockDim.x", "i < count; i += count")
      .fails("answers", "wrong-sum");
}

TEST_CASE("repeatable_dot: ignores alignment only when it is large") {
  Answer("repeatable_dot")
      .change("aligned ? n / 4 : 0", "aligned || n > 2'000'000 ? n / 4 : 0")
      .fails("hazards", "misaligned", "const float4 ");
}

TEST_CASE("repeatable_dot: atomics only where there are many blocks") {
  Answer("repeatable_dot")
      .change("if (threadIdx.x == 0) *total = value;",
              "if (threadIdx.x > 0) return;\n"
              "if (gridDim.x < 32) *total = value; else atomicAdd(total - blockIdx.x, value);")
      .change(grid, "min(n / 16384 + 1, std::size_t{256})")
      .change("  // The end of the first", "  cudaMemsetAsync(scratch, 0, 1024, stream);\n  //")
      .fails("answers", "not-repeatable", "atomicAdd");
}

TEST_CASE("naive_gram: a block that has too few registers") {
  Answer("naive_gram")
      .change("side = 16", "side = 32")
      .change("  float sum = 0;", R"(
          float kept[96];
          #pragma unroll
          for (int k = 0; k < 96; ++k) kept[k] = k < cases ? x[row * cases + k] : 0;
          float sum = 0;
          for (std::size_t c = 0; c < cases; ++c) {
            #pragma unroll
            for (int k = 0; k < 96; ++k) sum += kept[k] * x[c] * (variables < 0);
          })")
      .fails("hazards", "too-many-registers", "<<<");
}

TEST_CASE("philox_uniform: an offset that is cut to 28 bits") {
  Answer("philox_uniform")
      .change("curand_init(seed, subsequence, i,", "curand_init(seed, subsequence, i % (1 << 28),")
      .fails("answers", "wrong-value");
}

TEST_CASE("monte_carlo_pi: a loop counter of 32 bits") {
  Answer("monte_carlo_pi")
      .change("std::uint64_t pair = first; 2 * pair < samples",
              "unsigned pair = first; pair < (samples + 1) / 2")
      .fails_at_once("answers", "past-32-bits", "unsigned pair");
}

TEST_CASE("monte_carlo_pi: the number of samples in 32 bits") {
  Answer("monte_carlo_pi")
      .change("count_hits(unsigned long long* hits, std::uint64_t samples",
              "count_hits(unsigned long long* hits, unsigned samples")
      .fails("answers", "past-32-bits");
}

TEST_CASE("monte_carlo_pi: a host loop that sticks at its second launch") {
  Answer("monte_carlo_pi", "tests/corpus/right/second")
      .change("first += per_launch", "first = per_launch")
      .fails("answers", "endless-loop")
      .says("the same launch over and over");
}

TEST_CASE("fast_gram: a mistake that shows only when a block has many runs of cases") {
  Answer("fast_gram", "tests/corpus/right/second")
      .change("totals[k / 2][k % 2] += sums", "totals[k / 2][k % 2] = sums")
      .fails("answers", "wrong-value");
}

TEST_CASE("monte_carlo_pi: a host loop whose counter wraps") {
  Answer("monte_carlo_pi", "tests/corpus/right/second")
      .change("std::uint64_t first = 0;", "int first = 0;")
      .fails("answers", "wrong-count")
      .says("given the same work");
}

TEST_CASE("monte_carlo_pi: a grid that is sized from a variable with no value") {
  Answer("monte_carlo_pi", "tests/corpus/right/first")
      .change(
          "CUDA_CHECK(cudaDeviceGetAttribute(&per_sm, cudaDevAttrMaxThreadsPerMultiProcessor, "
          "device));",
          "")
      .fails("hazards", "unset-variable", "per_sm");
}

TEST_CASE("smooth: a capped grid that refills its tile too soon") {
  Answer("smooth")
      .change(
          "const int first = blockIdx.x * block_size;",
          "for (int first = blockIdx.x * block_size; first < n; first += gridDim.x * block_size) {")
      .change("if (first + t >= n) return;", "")
      .change("out[first + t] = sum / window;",
              "if (first + t < n) out[first + t] = sum / window; }")
      .change("<<<blocks,", "<<<min(blocks, std::size_t{65'535}),")
      .fails("hazards", "race-in-warp", "tile[s] =");
}

TEST_CASE("fast_softmax: an int index on the path for the longest rows alone") {
  Answer("fast_softmax")
      .change("__global__ void long_rows(", "template <typename Index> __global__ void long_rows(")
      .change("in += std::size_t{blockIdx.x}", "in += Index(blockIdx.x)")
      .change("long_rows<<<", "(columns > 16'384 ? long_rows<int> : long_rows<std::size_t>)<<<")
      .fails("hazards", "past-32-bits");
}

TEST_CASE("fast_softmax: a threshold in bytes that forgets the kernel's own arrays") {
  Answer("fast_softmax")
      .change("  } else {\n    long_rows<<<", R"(
          } else if (volatile int bytes = 4 * columns; bytes <= 48 << 10) {
            long_rows<<<rows, block_size, bytes, stream>>>(in, out, columns);
          } else { long_rows<<<)")
      .fails("hazards", "bad-launch");
}

TEST_CASE("fast_softmax: only so much of a row is summed") {
  Answer("fast_softmax")
      .change("c < columns; c += block_size) {", "c < min(columns, 1 << 19); c += block_size) {")
      .fails("answers", "wrong-value");
}

TEST_CASE("streamed_scramble: a long ring of buffers that the streams do not divide") {
  Answer("streamed_scramble")
      .change("stream_count * piece)", "15 * piece)")
      .change("turn * piece", "start / piece % 15 * piece")
      .fails("hazards", "race-between-streams", "cudaMemcpyAsync");
}

TEST_CASE("streamed_scramble: the bytes of the whole array in an int") {
  Answer("streamed_scramble")
      .change("  const Stream streams[", R"(
          void* room = nullptr;
          CUDA_CHECK(cudaMalloc(&room, int(n * 4)));
          CUDA_CHECK(cudaFree(room));
          const Stream streams[)")
      .fails("hazards", "past-32-bits", "cudaMalloc");
}

TEST_CASE("matmul: long sums lose what does not fill a share") {
  Answer("matmul")
      .change("int n,\n                         int k) {", "int n, int k, int end) {")
      .change("t < k;", "t < end;")
      .change("multiply<<<grid, warps * 32, 0, stream>>>(a, b, c, n, k);", R"(
          if (k < 2048) multiply<<<grid, warps * 32, 0, stream>>>(a, b, c, n, k, k);
          else multiply<<<grid, warps * 32, 0, stream>>>(a, b, c, n, k, k / 128 * 128);)")
      .fails("answers", "part-counted");
}

TEST_CASE("scramble: a second piece on a stream that nothing waits for") {
  Answer("scramble")
      .include("common/cuda/stream.hpp")
      .change("xorshift<<<ceil_div(n, block_size), block_size>>>(values.data(), n, rounds);", R"(
          const Stream other;
          const cudaStream_t streams[] = {nullptr, other};
          const std::size_t piece = 1 << 20;
          for (std::size_t at = 0; at < n; at += piece) {
            xorshift<<<ceil_div(min(piece, n - at), block_size), block_size, 0,
                       streams[at / piece % 2]>>>(values.data() + at, min(piece, n - at), rounds);
          })")
      .fails("hazards", "race-between-streams");
}

TEST_CASE("graph_replay: replays in batches, and the rest are lost") {
  Answer("graph_replay")
      .change("i < replays;", "i < (replays < 1024 ? replays : replays / 1024 * 1024);")
      .fails("answers", "work-effects");
}

TEST_CASE("repeatable_dot: a long input is handed out by tickets") {
  Answer("repeatable_dot")
      .change("__global__ void sum_products",
              "__device__ unsigned tickets;\n__global__ void sum_products")
      .change("first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;", R"(
          first = n / 1024 > 5000 ? atomicInc(&tickets, gridDim.x * blockDim.x - 1)
                                  : blockIdx.x * blockDim.x + threadIdx.x;)")
      .fails("answers", "not-repeatable");
}

TEST_CASE("random_walk: a capped grid seeds by the thread's number") {
  Answer("random_walk")
      .change("curand_init(seed, w, 0, &states[w]);",
              "for (unsigned i = w; i < walkers; i += gridDim.x * blockDim.x)\n"
              "  curand_init(seed, w, 0, &states[i]);")
      .change("seed_states<<<blocks,", "seed_states<<<min(blocks, std::size_t{1024}),")
      .fails("answers", "wrong-sequence")
      .says("is not at the start of subsequence");
}

TEST_CASE("random_walk: the odd draws are counted in 16 bits") {
  Answer("random_walk")
      .change("int position = positions[w];", "unsigned short odd = 0;")
      .change("position += curand(&state) % 2 == 1 ? 1 : -1;", "odd += curand(&state) % 2;")
      .change("positions[w] = position;", "positions[w] += 2 * odd - steps;")
      .fails("answers", "wrong-sequence");
}

TEST_CASE("monte_carlo_pi: a thread stops after so many samples") {
  Answer("monte_carlo_pi")
      .change("2 * pair < samples; pair", "2 * pair < samples && pair / stride < 256; pair")
      .fails("answers", "wrong-count");
}
