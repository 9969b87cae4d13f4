#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("layer_norm: a difference of squares") {
  Answer("layer_norm")
      .change("const float origin = in[0];", "const float origin = 0;")
      .change("values[i] -= mean;\n    if (column(i) < columns) squares += values[i] * values[i];",
              "squares += values[i] * values[i];\nvalues[i] -= mean;")
      .change("block_sum(squares) / columns +", "block_sum(squares) / columns - mean * mean +")
      .fails("answers", "cancellation");
}

TEST_CASE("layer_norm: the variance of a sample") {
  Answer("layer_norm")
      .change("block_sum(squares) / columns", "block_sum(squares) / (columns - 1)")
      .fails("answers", "wrong-norm")
      .says("columns - 1");
}

TEST_CASE("layer_norm: each value loaded twice") {
  Answer("layer_norm")
      .change("out[c] = values[i] * scale", "out[c] = (__ldcv(in + c) - origin - mean) * scale")
      .fails("technique", "read-again");
}

TEST_CASE("layer_norm_backward: no term for the variance") {
  Answer("layer_norm_backward")
      .change(" - n(c) * mean_gn", " - 0 * mean_gn")
      .fails("answers", "wrong-gradient")
      .says("through the variance");
}

TEST_CASE("layer_norm_backward: atomic sums") {
  Answer("layer_norm_backward")
      .change("gain_sums[c] += dy[c] * n(c);", "atomicAdd(&partial.gain[c], dy[c] * n(c));")
      .change("gain_sums[c] = bias_sums[c] = 0;", "bias_sums[c] = 0;")
      .change("float* gain_sums = partial.gain + blockIdx.x * columns;", "")
      .change("  if (blocks > 0) {",
              "  if (blocks > 0) {\nCUDA_CHECK(cudaMemsetAsync(sums, 0, sizeof(float) * blocks * "
              "columns, stream));")
      .fails("answers", "not-repeatable");
}

TEST_CASE("int4_matvec: nibbles from the high end") {
  Answer("int4_matvec")
      .change("word >> 4 * i", "word >> 4 * (7 - i)")
      .fails("answers", "nibble-order");
}

TEST_CASE("int4_matvec: signed nibbles") {
  Answer("int4_matvec")
      .change("(nibble - 8)", "((nibble ^ 8) - 8)")
      .fails("answers", "nibble-value");
}

TEST_CASE("int4_matvec: one scale for a row") {
  Answer("int4_matvec")
      .change("scales[j / int4_group]", "scales[0]")
      .fails("answers", "wrong-group");
}

TEST_CASE("decode_attention: heads are length rows apart") {
  Answer("decode_attention")
      .change("blockIdx.y * capacity", "blockIdx.y * length")
      .fails("answers", "wrong-value")
      .says("hold NaN");
}

TEST_CASE("decode_attention: shares merged with no rescaling") {
  Answer("decode_attention")
      .change("__expf(shares[i].largest - largest)", "1")
      .fails("answers", "not-rescaled");
}

TEST_CASE("decode_attention: one block for a head") {
  Answer("decode_attention")
      .change("most_blocks = 64", "most_blocks = 1")
      .fails("technique", "not-split");
}
