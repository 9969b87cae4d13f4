// Failures whose message must show the way to the fix.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string gram_term = "x[row * cases + c] * x[column * cases + c]";

}  // namespace

TEST_CASE("time_per_call: seconds for microseconds") {
  Answer("time_per_call")
      .change("1000.0 * ", "0.001 * ")
      .fails("answers", "units")
      .says("in seconds");
}

TEST_CASE("vector_add: a grid that rounds down to nothing") {
  Answer("vector_add")
      .change("ceil_div(n, block_size)", "n / block_size")
      .fails("hazards", "empty-launch", "<<<")
      .says("rounds down");
}

TEST_CASE("vector_add: every sum is halved") {
  Answer("vector_add")
      .change("a[i] + b[i];", "(a[i] + b[i]) / 2;")
      .fails("answers", "wrong-value")
      .says("the right value divided by 2");
}

TEST_CASE("vector_add: a no-break space") {
  Answer("vector_add")
      .change("out[i] = a", "out[i] =\u00a0a")
      .fails_at_once("build", "stray-character", "out[i]")
      .says("no-break space");
}

TEST_CASE("vector_add: curly quotes") {
  Answer("vector_add")
      .change("\"common/cuda/check.hpp\"", "\u201ccommon/cuda/check.hpp\u201d")
      .fails_at_once("build", "stray-character", "#include")
      .says("curly quote");
}

TEST_CASE("vector_add: saved as UTF-16") {
  Answer("vector_add").save_as_utf_16().fails_at_once("build", "stray-character").says("UTF-16");
}

TEST_CASE("vector_add: warpSize on the host") {
  Answer("vector_add")
      .change("  if (n == 0) return;", "  if (n == 0 || warpSize == 0) return;")
      .fails_at_once("build", "link")
      .says("warpSize, which exists only in kernels");
}

TEST_CASE("atomic_dot: the first product counted twice") {
  Answer("atomic_dot")
      .change("a[i] * b[i]);", "a[i] * b[i] * (n > 1 && i == 0 ? 2 : 1));")
      .fails("answers", "counted-twice")
      .says("That has the product for element 0 twice.\n  Here a is [2, 3], and b is [5, 7].");
}

TEST_CASE("repeatable_dot: its graph copies from a vector that is gone") {
  Answer("repeatable_dot")
      .include("vector")
      .change("  // The end of the first",
              "  const std::vector<float> zero(1);\n"
              "  cudaMemcpyAsync(result, zero.data(), 4, cudaMemcpyHostToDevice, stream);\n  //")
      .fails("hazards", "dangling-copy", "zero.data()");
}

TEST_CASE("repeatable_dot: room for one partial sum") {
  Answer("repeatable_dot")
      .change("static_cast<float*>(scratch);",
              "static_cast<float*>(scratch);\n  cudaMallocAsync(&partial_sums, 4, stream);")
      .change("CUDA_CHECK(cudaGetLastError());", "cudaFreeAsync(partial_sums, stream);")
      .fails("hazards", "allocation-overrun", "cudaMallocAsync");
}

TEST_CASE("tree_dot: one extern array for two types") {
  Answer("tree_dot")
      .change("__global__",
              "__global__ void other() { extern __shared__ int partial_sums[]; }\n__global__")
      .fails_at_once("build", "extern-shared-type", "extern __shared__");
}

TEST_CASE("naive_gram: the wrong column beyond the first block") {
  Answer("naive_gram")
      .change(gram_term, "x[row * cases + c] * x[column % side * cases + c]")
      .fails("answers", "wrong-entry")
      .says("That is column 0 times column 0.\n  Column 0 of X is [2], and column 16 is [59].");
}

TEST_CASE("naive_gram: entries off the diagonal doubled") {
  Answer("naive_gram")
      .change("+ column] = sum;", "+ column] = row == column ? sum : sum + sum;")
      .fails("answers", "counted-twice")
      .says("off the diagonal are exactly doubled");
}

TEST_CASE("naive_gram: an array of sums that is never set") {
  Answer("naive_gram")
      .change("float sum = 0;", "float sums[2];\n  float& sum = sums[cases % 2];")
      .fails("answers", "unset-variable", "sum +=");
}

TEST_CASE("host_uniform: another generator") {
  Answer("host_uniform")
      .change("CURAND_RNG_PSEUDO_XORWOW", "CURAND_RNG_PSEUDO_MRG32K3A")
      .fails("answers", "wrong-generator")
      .says("from MRG32k3a");
}

TEST_CASE("random_walk: two draws for a step") {
  Answer("random_walk")
      .change("position += ", "curand(&state), position += ")
      .fails("answers", "wrong-sequence")
      .says("calls curand() 198 times");
}

TEST_CASE("philox_uniform: an offset that counts groups") {
  Answer("philox_uniform")
      .change("curand_init(seed, subsequence, i,", "curand_init(seed, subsequence, i / 4,")
      .fails("answers", "wrong-sequence")
      .says("That is draw 1 of the right subsequence");
}

TEST_CASE("monte_carlo_pi: another generator") {
  Answer("monte_carlo_pi")
      .change("curandStatePhilox4_32_10_t", "curandState")
      .change("curand_uniform4(&state)",
              "{curand_uniform(&state), curand_uniform(&state), curand_uniform(&state), "
              "curand_uniform(&state)}")
      .fails("answers", "wrong-generator")
      .says("from XORWOW");
}

TEST_CASE("tiled_gram: the second tile is loaded from the wrong variables") {
  Answer("tiled_gram")
      .change("first_column + ty);", "first_column + tx);")
      .fails("answers", "wrong-entry")
      .says("That is column");
}

TEST_CASE("convolve: memcpy takes more weights than there are") {
  Answer("convolve", "solutions")
      .change("host_weights, sizeof weights.at);", "host_weights, 81 * sizeof(float));")
      .change("  Weights<radius> weights;",
              "  static Weights<radius> room[81];\n  auto& weights = room[0];")
      .fails_at_once("answers", "crash", "memcpy")
      .says("past the end of host_weights, which has 36 bytes");
}

TEST_CASE("fast_scan: the status is polled with plain loads") {
  Answer("fast_scan", "solutions")
      .change("volatile Status status;", "Status status;")
      .fails("hazards", "race-between-blocks")
      .says("it must be volatile or atomic");
}
