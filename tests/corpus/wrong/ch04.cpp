#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string product = "x[row * cases + c] * x[column * cases + c]";
const std::string mirror = "if (blockIdx.x != blockIdx.y) gram[column * variables + row] = sum;";

}  // namespace

TEST_CASE("naive_gram: X read row by row") {
  Answer("naive_gram")
      .change(product, "x[c * variables + row] * x[c * variables + column]")
      .fails("answers", "wrong-stride");
}

TEST_CASE("naive_gram: the stride is the number of variables") {
  Answer("naive_gram")
      .change(product, "x[row * variables + c] * x[column * variables + c]")
      .fails("answers", "wrong-stride");
}

TEST_CASE("naive_gram: X times its transpose") {
  Answer("naive_gram")
      .change("c < cases;", "c < variables;")
      .change(product, "x[c * cases + row] * x[c * cases + column]")
      .fails("answers", "wrong-entry");
}

TEST_CASE("naive_gram: guard joined with &&") {
  Answer("naive_gram").change(" || ", " && ").fails("hazards", "out-of-bounds", product);
}

TEST_CASE("naive_gram: one triangle left unwritten") {
  Answer("naive_gram")
      .change("column >= variables", "column > row")
      .fails("answers", "triangle-missing");
}

TEST_CASE("naive_gram: one thread does a whole row") {
  Answer("naive_gram")
      .change("const std::size_t column", "std::size_t column")
      .change("column >= variables) return;",
              "column > 0) return;\n  for (; column < variables; ++column) {")
      .change("+ column] = sum;", "+ column] = sum;\n  }")
      .fails("technique", "idle-threads", "entries<<<");
}

TEST_CASE("naive_gram: a column copied to a local array that is too short") {
  Answer("naive_gram")
      .change("  float sum = 0;",
              "  float own[1024];\n"
              "  for (std::size_t c = 0; c < cases; ++c) own[c] = x[row * cases + c];\n"
              "  float sum = 0;")
      .change("sum += x[row * cases + c]", "sum += own[c]")
      .fails("hazards", "array-index", "own[c] =");
}

TEST_CASE("naive_gram: TF32") {
  Answer("naive_gram")
      .change("constexpr int side = 16;",
              "constexpr int side = 16;\n__device__ float tf32(float x) {\n"
              "  return __uint_as_float(__float_as_uint(x) & 0xffffe000);\n}")
      .change(product, "tf32(x[row * cases + c]) * tf32(x[column * cases + c])")
      .fails("answers", "precision");
}

TEST_CASE("tiled_gram: whole tiles of cases assumed") {
  Answer("tiled_gram")
      .change("c < cases && ", "")
      .fails("hazards", "out-of-bounds", "x[v * cases + c]");
}

TEST_CASE("tiled_gram: whole tiles of variables assumed") {
  Answer("tiled_gram")
      .change(" && v < variables", "")
      .fails("hazards", "out-of-bounds", "x[v * cases + c]");
}

TEST_CASE("tiled_gram: the last part of a tile dropped") {
  Answer("tiled_gram")
      .change("start < cases;", "start == 0 || start + tile <= cases;")
      .fails("answers", "wrong-entry");
}

TEST_CASE("tiled_gram: no barrier after a tile's last use") {
  Answer("tiled_gram")
      .change("still read these.\n    __syncthreads();", "still read these.")
      .fails("hazards", "race-in-warp", "sum += left");
}

TEST_CASE("tiled_gram: threads outside the matrix leave before loading") {
  Answer("tiled_gram")
      .change("  float sum = 0;", "  if (first_column + tx >= variables) return;\n  float sum = 0;")
      .fails("answers", "uninitialised-shared", "sum += left");
}

TEST_CASE("tiled_gram: both kinds of shared memory together pass the limit") {
  Answer("tiled_gram")
      .change("dim3(tile, tile), 0,", "dim3(tile, tile), 48 * 1024,")
      .fails("hazards", "bad-launch", "tiles<<<");
}

TEST_CASE("tiled_gram: bank conflicts") {
  Answer("tiled_gram")
      .change("[tile + 1]", "[tile]")
      .fails("technique", "bank-conflict", "right[tx][c]");
}

TEST_CASE("tiled_gram: padding declared but not used") {
  Answer("tiled_gram")
      .change("right[tile][tile + 1]", "right[tile * (tile + 1)]")
      .change("right[ty][tx]", "right[ty * tile + tx]")
      .change("right[tx][c]", "right[tx * tile + c]")
      .fails("technique", "bank-conflict", "right[tx * tile + c]");
}

TEST_CASE("tiled_gram: uncoalesced loads") {
  Answer("tiled_gram")
      .change("right[ty][tx] = element(x, cases, variables, start + tx, first_column + ty);",
              "right[tx][ty] = element(x, cases, variables, start + ty, first_column + tx);")
      .fails("technique", "uncoalesced", "x[v * cases + c]");
}

TEST_CASE("tiled_gram: tiles never mirrored") {
  Answer("tiled_gram").change(mirror, "").fails("answers", "triangle-missing");
}

TEST_CASE("tiled_gram: both triangles computed") {
  Answer("tiled_gram")
      .change("if (blockIdx.x > blockIdx.y) return;", "")
      .change(mirror, "")
      .fails("technique", "not-mirrored");
}

TEST_CASE("tiled_gram: both triangles computed and both mirrored") {
  Answer("tiled_gram")
      .change("if (blockIdx.x > blockIdx.y) return;", "")
      .fails("technique", "not-mirrored");
}

TEST_CASE("tiled_gram: both triangles computed from a copy of X") {
  Answer("tiled_gram")
      .include("common/cuda/device_buffer.hpp")
      .change("if (blockIdx.x > blockIdx.y) return;", "")
      .change(mirror, "")
      .change("  const unsigned blocks =", R"(
          DeviceBuffer<float> copy(cases * variables);
          cudaMemcpyAsync(copy.data(), x, copy.bytes(), cudaMemcpyDeviceToDevice, stream);
          x = copy.data();
          const unsigned blocks =)")
      .change("CUDA_CHECK(cudaGetLastError());", "CUDA_CHECK(cudaStreamSynchronize(stream));")
      .fails("technique", "not-mirrored");
}

TEST_CASE("tall_gram: result never cleared") {
  Answer("tall_gram")
      .change("CUDA_CHECK(cudaMemsetAsync(gram, 0, bytes, stream));", "(void)bytes;")
      .fails("answers", "not-cleared", "atomicAdd");
}

TEST_CASE("tall_gram: one block for all the cases") {
  Answer("tall_gram")
      .change("<<<blocks,", "<<<min(blocks, 1ul),")
      .fails("technique", "not-split", "<<<");
}

TEST_CASE("tall_gram: a pass over X for each row") {
  Answer("tall_gram")
      .change("  atomicAdd(&gram", "  if (row == blockIdx.y) atomicAdd(&gram")
      .change("<<<blocks,", "<<<dim3(blocks, variables),")
      .fails("technique", "no-reuse");
}

TEST_CASE("tall_gram: the long dimension on grid y") {
  Answer("tall_gram")
      .change_all("blockIdx.x", "blockIdx.y")
      .change_all("gridDim.x", "gridDim.y")
      .change("<<<blocks,", "<<<dim3(1, max(blocks, cases / block_size)),")
      .fails("hazards", "bad-launch", "<<<");
}

TEST_CASE("fast_gram: one stage where two are needed") {
  Answer("fast_gram")
      .change("stage = 1 - stage;", "")
      .change("ceil_div(m.cases, 128)", "std::size_t{1}")
      .fails("hazards", "race-in-warp", "quads[step]");
}

TEST_CASE("fast_gram: no register tile") {
  Answer("fast_gram")
      .change(
          "void fast_gram(",
          "}\n#include \"tiled_gram.cu\"\nnamespace workbook {\n"
          "void fast_gram(const float* x, float* gram, std::size_t cases, int variables,\n"
          "               cudaStream_t stream) { tiled_gram(x, gram, cases, variables, stream); }\n"
          "void unused(")
      .change_all("tiles(", "big_tiles(")
      .change_all("tiles<", "big_tiles<")
      .fails("technique", "no-register-tile");
}

TEST_CASE("fast_gram: takes a multiple of 8 for one of 16") {
  Answer("fast_gram")
      .change("misalignment(x, 16)", "misalignment(x, 8)")
      .fails("hazards", "misaligned", "__ldg(reinterpret_cast");
}

TEST_CASE("fast_gram: the third row of tiles is numbered wrongly") {
  Answer("fast_gram")
      .change("tile_column >= tile_row", "tile_column > tile_row")
      .fails("answers", "wrong-entry");
}

TEST_CASE("fast_gram: shares of the cases added without an atomic") {
  Answer("fast_gram", "tests/corpus/right/first")
      .change("atomicAdd(gram + row * p + col, total[i][j])", "gram[row * p + col] += total[i][j]")
      .fails("hazards", "race-between-blocks", "+= total");
}
