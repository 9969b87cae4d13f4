#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

const std::string load = "tile[s] = in[min(max(first - radius + s, 0), n - 1)];";
const std::string textbook = "tests/corpus/right/first";

}  // namespace

TEST_CASE("smooth: halo loaded after the barrier") {
  Answer("smooth")
      .change("  for (int s = t; s < block_size + 2 * radius; s += block_size) {",
              "  tile[radius + t] = in[min(first + t, n - 1)];\n"
              "  __syncthreads();\n"
              "  if (t < 2 * radius) {\n"
              "    const int s = t < radius ? t : t + block_size;")
      .change("  __syncthreads();  // a window", "  // a window")
      .fails("hazards", "race-in-warp", load)
      .says("Loading the halo");
}

TEST_CASE("smooth: halo on one side only") {
  Answer("smooth")
      .change("s < block_size + 2 * radius", "s < block_size + radius")
      .fails("answers", "uninitialised-shared", "sum += tile");
}

TEST_CASE("smooth: spare threads leave before they load") {
  Answer("smooth")
      .change("  // Slot s holds", "  if (first + t >= n) return;\n  // Slot s holds")
      .fails("answers", "uninitialised-shared", "sum += tile");
}

TEST_CASE("smooth: index worked out in unsigned") {
  Answer("smooth")
      .change("min(max(first - radius + s, 0), n - 1)",
              "min(max(blockIdx.x * block_size - radius + s, 0), n - 1)")
      .fails("answers", "wrong-value");
}

TEST_CASE("smooth: zeros beyond the ends") {
  Answer("smooth")
      .change(load, "const int i = first - radius + s;\ntile[s] = i >= 0 && i < n ? in[i] : 0;")
      .fails("answers", "not-clamped");
}

TEST_CASE("smooth: no room for the halo") {
  Answer("smooth")
      .change("block_size + 2 * most_smooth_radius", "block_size + most_smooth_radius")
      .fails("hazards", "shared-out-of-bounds", load);
}

TEST_CASE("smooth: neighbours read from global memory") {
  Answer("smooth")
      .change("tile[t + k]", "in[min(max(first + t + k - radius, 0), n - 1)]")
      .fails("technique", "no-halo-tile");
}

TEST_CASE("convolve: halo without its corners") {
  Answer("convolve")
      .change("    const int y = clamped(",
              "    const unsigned r = slot / tile_columns - radius;\n"
              "    const unsigned c = slot % tile_columns - radius;\n"
              "    if (r >= rows && c >= columns) continue;\n"
              "    const int y = clamped(")
      .fails("answers", "uninitialised-shared", "sums[k] +=");
}

TEST_CASE("convolve: the flat index clamped, and not the column") {
  Answer("convolve")
      .change("clamped(left - radius + slot % tile_columns, width)",
              "left - radius + slot % tile_columns")
      .change("in[y * width + x]", "in[clamped(y * width + x, width * height)]")
      .fails("answers", "wrong-value");
}

TEST_CASE("convolve: weights in rows that are as long as the largest radius needs") {
  Answer("convolve")
      .change("float at[2 * radius + 1][2 * radius + 1]", "float at[9][9] = {}")
      .change("sizeof weights.at", "sizeof(float[2 * radius + 1][2 * radius + 1])")
      .fails("answers", "weights-misread")
      .says("in rows of 9, but a row has 3");
}

TEST_CASE("convolve: weights transposed") {
  Answer("convolve")
      .change("weights.at[r][c]", "weights.at[c][r]")
      .fails("answers", "weights-misread");
}

TEST_CASE("convolve: kernel given the host's pointer") {
  Answer("convolve")
      .change("Weights<radius> weights) {", "const float* weights) {")
      .change("weights.at[r][c]", "weights[r * side + c]")
      .change("filter<<<", "filter<radius><<<")
      .change("height, weights);", "height, host_weights);")
      .fails_at_once("hazards", "host-pointer");
}

TEST_CASE("convolve: weights copied on the default stream") {
  Answer("convolve", textbook)
      .change(
          "cudaMemcpyToSymbolAsync(weights, host_weights, bytes, 0, cudaMemcpyHostToDevice, "
          "stream)",
          "cudaMemcpyToSymbol(weights, host_weights, bytes)")
      .fails("hazards", "unfinished-work", "cudaMemcpyToSymbol");
}

TEST_CASE("convolve: weights sent only when their address changes") {
  Answer("convolve")
      .change("  Weights<radius> weights;\n",
              "  static Weights<radius> weights;\n"
              "  static const float* last = nullptr;\n"
              "  if (last != host_weights)\n")
      .change("  const dim3 grid", "  last = host_weights;\n  const dim3 grid")
      .fails("answers", "wrong-value");
}

TEST_CASE("convolve: every neighbour loaded from global memory") {
  Answer("convolve", textbook)
      .change("pixels[threadIdx.y + r][threadIdx.x + c]",
              "in[min(max(y + r - radius, 0), height - 1) * width +\n"
              "   min(max(x + c - radius, 0), width - 1)]")
      .fails("technique", "pixels-reloaded");
}

TEST_CASE("heat: a step in place") {
  Answer("heat")
      .change("float* to = spare;", "float* to = plate;")
      .fails("hazards", "race-in-global", "to[i] = (from")
      .says("Why a step cannot work in place");
}

TEST_CASE("heat: in place, with a barrier between the reads and the write") {
  Answer("heat")
      .change("float* to = spare;", "float* to = plate;")
      .change("  const int i = y * width + x;",
              "  if (x == 0 || x == width - 1 || y == 0 || y == height - 1) return;\n"
              "  const int i = y * width + x;")
      .change("to[i] = (from[i - width]", "const float mean = (from[i - width]")
      .change("/ 4;", "/ 4;\n    __syncthreads();\n    to[i] = mean;")
      .fails("hazards", "race-between-blocks", "to[i] = mean");
}

TEST_CASE("heat: result left in spare") {
  Answer("heat")
      .change("if (from == plate) return;", "return;")
      .fails("answers", "result-in-spare");
}

TEST_CASE("heat: spare never given the edges") {
  Answer("heat")
      .change("to[i] = from[i];", "")
      .fails("hazards", "uninitialised", "cudaMemcpyAsync")
      .says("Nothing has written that cell of spare");
}

TEST_CASE("heat: the arrays never swapped") {
  Answer("heat")
      .change("    std::swap(from, to);\n", "")
      .change("if (from == plate) return;", "if (steps == 0) return;\n  from = to;")
      .fails("answers", "wrong-value");
}

TEST_CASE("heat: last column taken for the inside") {
  Answer("heat").change("x == width - 1", "x == width").fails("answers", "edge-changed");
}

TEST_CASE("heat: last copy on the default stream") {
  Answer("heat")
      .change("cudaMemcpyAsync(plate, from, bytes, cudaMemcpyDefault, stream)",
              "cudaMemcpy(plate, from, bytes, cudaMemcpyDefault)")
      .fails("hazards", "unfinished-work", "cudaMemcpy");
}

TEST_CASE("heat: steps in batches, and the last batch is a whole one") {
  Answer("heat")
      .change("step < steps;", "step < (steps > 200 ? (steps + 99) / 100 * 100 : steps);")
      .fails("answers", "wrong-value")
      .says("the plate after 300 steps");
}

TEST_CASE("heat: the bytes of the last copy in an int") {
  Answer("heat")
      .change("const std::size_t bytes", "const int bytes")
      .fails("hazards", "past-32-bits");
}

TEST_CASE("convolve: weights that wait in a static array") {
  Answer("convolve", textbook)
      .include("cstring")
      .change("(weights, host_weights,", "(weights, std::memcpy(staged, host_weights, bytes),")
      .change("  const std::size_t bytes", "  static float staged[81];\n  const std::size_t bytes")
      .fails("answers", "stale-weights");
}
