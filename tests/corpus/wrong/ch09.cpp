#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string store =
    "wmma::store_matrix_sync(c + row * n + column, sums, n, wmma::mem_row_major);";
const std::string multiply = "wmma::mma_sync(sums, left, right, sums);";

}  // namespace

TEST_CASE("matmul: a fragment's layout assumed") {
  // This is the layout of every card from sm_75 to sm_90.
  Answer("matmul")
      .change(store,
              "const int lane = threadIdx.x % 32;\n"
              "for (int i = 0; i < 8; ++i)\n"
              "  c[(row + lane / 4 + i / 2 % 2 * 8) * n + column + lane % 4 * 2 + i % 2 + i / 4 * "
              "8] = sums.x[i];")
      .fails("answers", "fragment-layout");
}

TEST_CASE("matmul: each step's sums kept in halves") {
  Answer("matmul")
      .change(multiply,
              "wmma::fragment<wmma::accumulator, 16, 16, 16, __half> step;\n"
              "wmma::fill_fragment(step, __half{});\n"
              "wmma::mma_sync(step, left, right, step);\n"
              "for (int i = 0; i < 8; ++i) sums.x[i] += __half2float(step.x[i]);")
      .fails("answers", "half-sums");
}

TEST_CASE("matmul: B declared column by column") {
  Answer("matmul")
      .change("wmma::row_major> right", "wmma::col_major> right")
      .fails("answers", "fragment-order");
}

TEST_CASE("matmul: sums cleared at every step") {
  Answer("matmul")
      .change(multiply, "wmma::fill_fragment(sums, 0.0f);\n" + multiply)
      .fails("answers", "last-step-only");
}

TEST_CASE("matmul: a thread for each tile") {
  Answer("matmul")
      .change("threadIdx.x / 32", "threadIdx.x")
      .fails("hazards", "fragment-warp", "load_matrix_sync");
}

TEST_CASE("matmul: the tile's width for a leading dimension") {
  Answer("matmul")
      .change("row * k + t, k)", "row * k + t, 16)")
      .fails("answers", "fragment-order")
      .says("a leading dimension of 16 for the left factor, instead of 32");
}

TEST_CASE("matmul: B's leading dimension is its height") {
  Answer("matmul")
      .change("t * n + column, n)", "t * n + column, min(k, n))")
      .fails("answers", "fragment-order")
      .says("a leading dimension of 16 for the right factor, instead of 32");
}

TEST_CASE("matmul: no tensor cores") {
  Answer("matmul")
      .change("t < k; t += 16", "t < 0; t += 16")
      .change(store,
              "for (int e = threadIdx.x % 32; e < 256; e += 32) {\n"
              "  const int i = row + e / 16, j = column + e % 16;\n"
              "  float sum = 0;\n"
              "  for (int t = 0; t < k; ++t) sum += float(a[i * k + t]) * float(b[t * n + j]);\n"
              "  c[i * n + j] = sum;\n"
              "}")
      .fails("technique", "no-tensor-cores");
}

TEST_CASE("half_gram: a fragment's layout assumed") {
  Answer("half_gram")
      .change("wmma::store_matrix_sync(at, sums[i][j], sums_pitch, wmma::mem_row_major);",
              "at += threadIdx.x % 32 / 4 * sums_pitch + threadIdx.x % 4 * 2;\n"
              "for (int e = 0; e < 8; ++e)\n"
              "  at[e / 2 % 2 * 8 * sums_pitch + e % 2 + e / 4 * 8] = sums[i][j].x[e];")
      .fails("answers", "fragment-layout");
}

TEST_CASE("half_gram: the sums padded by one") {
  Answer("half_gram")
      .change("sums_pitch = tile + sizeof(uint4) / sizeof(float)", "sums_pitch = tile + 1")
      .fails_at_once("hazards", "fragment-alignment", "store_matrix_sync");
}

TEST_CASE("half_gram: fragments loaded straight from a misaligned X") {
  Answer("half_gram")
      .change("wmma::load_matrix_sync(left[i], &rows[top + edge * i][c], pitch);",
              "const unsigned v = blockIdx.y * tile + top + 16 * i;\n"
              "if (m.cases % 16 == 0 && v + 16 <= m.variables && start + c < m.cases)\n"
              "  wmma::load_matrix_sync(left[i], m.x + v * m.cases + start + c, m.cases);\n"
              "else\n"
              "  wmma::load_matrix_sync(left[i], &rows[top + edge * i][c], pitch);")
      .fails_at_once("hazards", "fragment-alignment", "m.x + v");
}

TEST_CASE("half_gram: packs copied whatever the number of cases") {
  Answer("half_gram")
      .change(" && m.cases % pack == 0", "")
      .fails_at_once("hazards", "out-of-bounds", "__ldg");
}

TEST_CASE("half_gram: no zeros beyond the last case") {
  Answer("half_gram")
      .change("panel[i / depth][i % depth] = is_inside ? m.x[v * m.cases + c] : __half{};",
              "if (is_inside) panel[i / depth][i % depth] = m.x[v * m.cases + c];")
      .fails("answers", "uninitialised-shared");
}

TEST_CASE("half_gram: no barrier before the panels are overwritten") {
  Answer("half_gram")
      .change("__syncthreads();  // the next round", "//")
      .fails("hazards", "race-in-block");
}

TEST_CASE("half_gram: the cases never split") {
  Answer("half_gram")
      .change("across, across, shares", "across, across, shares > 0")
      .fails("technique", "not-split");
}

TEST_CASE("matmul: rows of tiles in groups, and the last group is lost") {
  Answer("matmul")
      .change("m / 16)", "m > 1024 && n > 128 ? m / 1024 * 64 : m / 16)")
      .fails("answers", "unwritten");
}

TEST_CASE("half_gram: a wide result is not cleared when there are no cases") {
  Answer("half_gram")
      .change("  CUDA_CHECK(cudaMemsetAsync(gram",
              "  if (cases > 0 || variables < 512) CUDA_CHECK(cudaMemsetAsync(gram")
      .fails("answers", "nothing-written");
}
