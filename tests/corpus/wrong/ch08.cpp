#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("softmax: exp of the value itself") {
  Answer("softmax")
      .change_all("in[c] - largest", "in[c]")
      .fails("answers", "exp-out-of-range")
      .earns_nothing();
}

TEST_CASE("softmax: a maximum that starts from FLT_MIN") {
  Answer("softmax")
      .include("cfloat")
      .change("largest = -INFINITY", "largest = FLT_MIN")
      .fails("answers", "exp-out-of-range")
      .says("values far below 0");
}

TEST_CASE("softmax: only lane 0 has the sum") {
  Answer("softmax")
      .change("mine += __shfl_xor_sync", "mine += __shfl_down_sync")
      .fails("answers", "partial-sum")
      .says("not to 1");
}

TEST_CASE("softmax: lanes with no column return") {
  Answer("softmax")
      .change("if (row >= rows)", "if (row >= rows || lane >= columns)")
      .fails("answers", "absent-lane", "__shfl_xor_sync");
}

TEST_CASE("softmax: a row's start in an int") {
  Answer("softmax")
      .change("const std::size_t row", "const int row")
      .fails("hazards", "past-32-bits", "in[c]");
}

TEST_CASE("softmax: a thread for each row") {
  Answer("softmax")
      .change("warp_size = 32", "warp_size = 1")
      .fails("technique", "uncoalesced", "[c]");
}

TEST_CASE("softmax: a launch for each row") {
  Answer("softmax")
      .change("softmax_rows<<<ceil_div(rows, rows_per_block)",
              "for (int r = 0; r < rows; ++r, in += columns, out += columns)\n  softmax_rows<<<1")
      .change("in, out, rows, columns);", "in, out, 1, columns);")
      .fails("technique", "not-fused", "<<<");
}

TEST_CASE("fast_softmax: -infinity minus -infinity") {
  Answer("fast_softmax")
      .change("so_far = -FLT_MAX", "so_far = -INFINITY")
      .fails("answers", "minus-infinity")
      .earns_nothing();
}

TEST_CASE("fast_softmax: spare places hold 0") {
  Answer("fast_softmax").change("in[c] : -INFINITY", "in[c] : 0").fails("answers", "wrong-value");
}

TEST_CASE("fast_softmax: sums in different units are added") {
  Answer("fast_softmax")
      .change("sum * __expf(so_far - largest)", "sum")
      .fails("answers", "wrong-value")
      .says("not to 1");
}

TEST_CASE("fast_softmax: one shared array for both reductions") {
  Answer("fast_softmax")
      .change("    __shared__ float of_warps[team / 32];\n", "")
      .change("constexpr int block_size = 256;",
              "constexpr int block_size = 256;\n__shared__ float of_warps[8];")
      .fails("hazards", "race-in-warp", "of_warps");
}

TEST_CASE("fast_softmax: a row longer than the registers hold") {
  Answer("fast_softmax")
      .change("short_rows<block_size, 16>", "short_rows<block_size, 15>")
      .fails("answers", "unwritten");
}

TEST_CASE("fast_softmax: short rows read twice") {
  Answer("fast_softmax")
      .change("columns <= 4096", "columns <= 2048")
      .fails("technique", "read-again", "long_rows");
}

TEST_CASE("fast_softmax: long rows read three times") {
  Answer("fast_softmax")
      .change("  float sum = 0;\n  for (int c",
              "  for (int c = threadIdx.x; c < columns; c += block_size) so_far = fmaxf(so_far, "
              "in[c]);\n"
              "  float sum = 0;\n  for (int c")
      .fails("technique", "read-three-times", "long_rows");
}

TEST_CASE("streamed_scramble: a buffer that passes from one stream to another") {
  Answer("streamed_scramble")
      .change("1 << 20", "1 << 21")
      .change("streams[turn]", "streams[start / piece % 3]")
      .fails("hazards", "race-between-streams");
}

TEST_CASE("streamed_scramble: the kernel on the default stream") {
  Answer("streamed_scramble")
      .change("block_size, 0, stream>>>", "block_size>>>")
      .fails("hazards", "race-between-streams");
}

TEST_CASE("streamed_scramble: a whole last piece") {
  Answer("streamed_scramble")
      .change("std::min(piece, n - start)", "std::min(piece, n)")
      .fails("hazards", "byte-count", "cudaMemcpyAsync(buffer");
}

TEST_CASE("streamed_scramble: one stream") {
  Answer("streamed_scramble")
      .change("stream_count = 4", "stream_count = 1")
      .fails("technique", "no-overlap")
      .says("on one stream");
}

TEST_CASE("streamed_scramble: a wait after each piece") {
  Answer("streamed_scramble")
      .change("cudaMemcpyDeviceToHost, stream));",
              "cudaMemcpyDeviceToHost, stream));\n    stream.synchronize();")
      .fails("technique", "no-overlap", "cudaMemcpyAsync(buffer")
      .says("The host waits");
}

TEST_CASE("streamed_scramble: blocking streams, and the kernel on the default one") {
  Answer("streamed_scramble")
      .change("streams[stream_count];", "streams[] = {Stream(0), Stream(0), Stream(0), Stream(0)};")
      .change("block_size, 0, stream>>>", "block_size>>>")
      .fails("technique", "no-overlap", "xorshift<<<")
      .says("default stream");
}

TEST_CASE("streamed_scramble: one piece") {
  Answer("streamed_scramble")
      .change("piece = 1 << 20", "piece = 1 << 30")
      .fails("technique", "no-overlap")
      .says("smaller pieces");
}

TEST_CASE("softmax: the lowest value stands in for -infinity") {
  Answer("softmax")
      .change_all("in[c] - largest", "fmaxf(in[c], -10000) - largest")
      .fails("answers", "wrong-value")
      .says("-inf");
}

TEST_CASE("softmax: a thread's number in 32 bits") {
  Answer("softmax")
      .change("std::size_t{blockIdx.x} * rows_per_block + threadIdx.x / warp_size",
              "(blockIdx.x * blockDim.x + threadIdx.x) / warp_size")
      .fails("answers", "past-32-bits");
}
