#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("mma_matmul: the matrices of A loaded across first") {
  Answer("mma_matmul")
      .change("of_a.at(warp_top + 16 * i + lane % 16, t + lane / 16 * 8)",
              "of_a.at(warp_top + 16 * i + lane / 16 * 8 + lane % 8, t + lane / 8 % 2 * 8)")
      .fails("answers", "ldmatrix-order");
}

TEST_CASE("mma_matmul: B loaded transposed") {
  Answer("mma_matmul")
      .change("columns = load_matrices", "columns = load_transposed_matrices")
      .fails("answers", "ldmatrix-order")
      .says("each tile of B");
}

TEST_CASE("mma_matmul: a pair of sums taken for a column") {
  Answer("mma_matmul")
      .change("sums[i][j][e], sums[i][j][e + 1]", "sums[i][j][e / 2], sums[i][j][e / 2 + 2]")
      .fails("answers", "mma-layout");
}

TEST_CASE("mma_matmul: sums rounded at each step") {
  Answer("mma_matmul")
      .change("mma(sums[i][j], rows[i], {columns.x, columns.y});",
              "mma(sums[i][j], rows[i], {columns.x, columns.y});\nfor (float& sum : sums[i][j]) "
              "sum = __float2half(sum);")
      .fails("answers", "half-sums");
}

TEST_CASE("mma_matmul: no swizzle") {
  Answer("mma_matmul").change(" ^ (row % 8)", "").fails("technique", "bank-conflict");
}

TEST_CASE("attention: the sums not rescaled") {
  Answer("attention")
      .change("for (float& sum : sums) sum *= shrink;", "")
      .fails("answers", "not-rescaled")
      .says("the sums are not");
}

TEST_CASE("attention: a query does not see its own key") {
  Answer("attention").change("key <= query", "key < query").fails("answers", "wrong-mask");
}

TEST_CASE("attention: a missing key has a score of 0") {
  Answer("attention").change("key < length && ", "").fails("answers", "padded-keys");
}

TEST_CASE("attention: scores not scaled") {
  Answer("attention").change("score * rsqrtf(width)", "score").fails("answers", "wrong-scale");
}

TEST_CASE("attention: the largest score starts at 0") {
  Answer("attention")
      .change("largest = -INFINITY", "largest = 0")
      .fails("answers", "exp-out-of-range");
}

TEST_CASE("fast_attention: the mask is one too wide") {
  Answer("fast_attention")
      .change("key <= query", "key <= query + 1")
      .fails("answers", "wrong-mask")
      .says("keys 0 to 1, but should see 0 to 0");
}

TEST_CASE("fast_attention: the total not rescaled") {
  Answer("fast_attention")
      .change("totals[row] *= shrink;", "")
      .fails("answers", "not-rescaled")
      .says("the total of the weights is not");
}

TEST_CASE("fast_attention: masked tiles are not skipped") {
  Answer("fast_attention")
      .change("causal ? min(top + tile, length) : length", "length")
      .fails("technique", "tiles-not-skipped");
}

TEST_CASE("fast_attention: a masked score of -10,000") {
  Answer("fast_attention")
      .change("scores[j][e] * scale : -INFINITY", "scores[j][e] * scale : -10'000 * log2_e")
      .fails("answers", "wrong-value");
}

TEST_CASE("mma_matmul: a long sum is kept in halves now and then") {
  Answer("mma_matmul")
      .change("    __syncthreads();  // the next round", R"(
          if (start % 1024 == 1024 - depth) {
            for (auto& row : sums)
              for (Sums& tile : row)
                for (int e = 0; e < 4; ++e) tile[e] = __float2half(tile[e]);
          }
          __syncthreads();  // the next round)")
      .fails("answers", "wrong-entry")
      .says("first positive, and then negative");
}

TEST_CASE("mma_matmul: plain stores to short rows that are padded") {
  Answer("mma_matmul")
      .change("depth = 64", "depth = 32")
      .change("[depth / pack];", "[depth / pack + 1];")
      .change(" ^ (row % 8)", "")
      .change("copy_async(at(i / depth, i % depth),", "*at(i / depth, i % depth) = (")
      .change("matrix + row * k + column : matrix, is_inside",
              "*reinterpret_cast<const uint4*>(matrix + row * k + column) : uint4{}")
      .fails("technique", "bank-conflict", "*at(")
      .says("each 8 neighbouring lanes");
}

TEST_CASE("mma_matmul: more shared memory than the contract allows") {
  Answer("mma_matmul")
      .include("common/cuda/shared.hpp")
      .change("multiply_panels<<<grid, block_size, 0,",
              "allow_shared_bytes(multiply_panels, 96 << 10);\n"
              "multiply_panels<<<grid, block_size, 96 << 10,")
      .fails("hazards", "bad-launch", "allow_shared_bytes")
      .says("The contract allows a block 99 KB");
}

TEST_CASE("attention: keys with tiny weights are skipped") {
  Answer("attention")
      .change("weight = __expf(score - grown)",
              "weight = score < grown - 12 ? 0 : __expf(score - grown)")
      .fails("answers", "wrong-value")
      .says("A key with a tiny weight still counts");
}

TEST_CASE("attention: the weights pass through memory that the call allocates") {
  Answer("attention")
      .change("int length, bool causal) {", "int length, bool causal, volatile float* weights) {")
      .change("largest = grown;",
              "largest = grown;\nweights[blockIdx.x * block_size + threadIdx.x] = weight;")
      .change("  kernel<<<",
              "float* weights = nullptr;\n"
              "CUDA_CHECK(cudaMallocAsync(&weights, sizeof(float) * blocks * block_size, "
              "stream));\nkernel<<<")
      .change("causal);", "causal, weights);\nCUDA_CHECK(cudaFreeAsync(weights, stream));")
      .fails("technique", "scores-stored");
}

TEST_CASE("attention: not divided by the total") {
  Answer("attention")
      .change("sums[i] / total", "sums[i] + 0 * total")
      .fails("answers", "not-divided");
}
