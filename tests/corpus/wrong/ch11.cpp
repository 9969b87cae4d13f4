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

TEST_CASE("layer_norm_backward: one running sum down each column") {
  Answer("layer_norm_backward")
      .change("}  // namespace\n", R"(
          // With two columns, a row's normalised values are -n and n.
          __global__ void two_columns(const float* x, const float* gain, const float* dy, float* dx,
                                      float* gain_gradient, float* bias_gradient, int rows) {
            const int c = threadIdx.x;
            float gain_sum = 0, bias_sum = 0;
            for (int i = c; i < 2 * rows; i += 2) {
              const double half = (double{x[i]} - x[i ^ 1]) / 2;
              const double scale = rsqrt(half * half + layer_norm_epsilon), n = half * scale;
              dx[i] = (double{dy[i]} * gain[c] - double{dy[i ^ 1]} * gain[c ^ 1]) / 2 * (1 - n * n) * scale;
              gain_sum += dy[i] * n;
              bias_sum += dy[i];
            }
            gain_gradient[c] = gain_sum;
            bias_gradient[c] = bias_sum;
          }
          })")
      .change("  if (columns == 0) return;", R"(
          if (columns == 0) return;
          if (columns == 2) {
            return two_columns<<<1, 2, 0, stream>>>(in, gain, out_gradient, in_gradient,
                                                    gain_gradient, bias_gradient, rows);
          })")
      .fails("answers", "wrong-sum")
      .says("equal values");
}

TEST_CASE("int4_matvec: the weights are unpacked into global memory") {
  Answer("int4_matvec")
      .change("__global__ void multiply_row(", R"(
          __global__ void widen(const std::uint32_t* weights, char* bytes, size_t count) {
            const size_t j = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
            if (j < count) bytes[j] = weights[j / 8] >> j % 8 * 4 & 15;
          }
          __global__ void multiply_row()")
      .change("  multiply_row<<<", R"(
          const size_t count = min(size_t(rows) * columns, size_t{1} << 20);
          char* bytes = nullptr;
          CUDA_CHECK(cudaMallocAsync(&bytes, count + 1, stream));
          widen<<<count / 256 + 1, 256, 0, stream>>>(weights, bytes, count);
          CUDA_CHECK(cudaFreeAsync(bytes, stream));
          multiply_row<<<)")
      .fails("technique", "weights-unpacked");
}
