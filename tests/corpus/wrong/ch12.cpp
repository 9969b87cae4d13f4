#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("gpt2_step: no embedding of the position") {
  Answer("gpt2_step")
      .change("of_token + of_position", "of_token + 0 * of_position")
      .fails("answers", "wrong-layer")
      .says("milestone 1 of 3");
}

TEST_CASE("gpt2_step: a ReLU") {
  Answer("gpt2_step")
      .change("sum = gelu(sum)", "sum = fmaxf(sum, 0 * gelu(sum))")
      .fails("answers", "wrong-layer")
      .says("with a ReLU");
}

TEST_CASE("gpt2_step: the token does not see itself") {
  Answer("gpt2_step")
      .change("row <= *position", "row < max(*position, 1)")
      .fails("answers", "wrong-cache")
      .says("its own key");
}

TEST_CASE("gpt2_step: the cache has the heads side by side") {
  Answer("gpt2_step")
      .change("(blockIdx.x * context + *position)", "(*position * gridDim.x + blockIdx.x)")
      .change("(blockIdx.x * context + row)", "(row * gridDim.x + blockIdx.x)")
      .fails("answers", "wrong-cache");
}

TEST_CASE("gpt2_step: the position read on the host") {
  Answer("gpt2_step")
      .change("  float* x = hidden;",
              "int at = 0;\nCUDA_CHECK(cudaMemcpyAsync(&at, position, sizeof at, "
              "cudaMemcpyDeviceToHost, "
              "stream));\nCUDA_CHECK(cudaStreamSynchronize(stream));\nfloat* x = hidden;")
      .fails("hazards", "capture");
}

TEST_CASE("gpt2_step: a tanh made from exp") {
  Answer("gpt2_step")
      .change("tanhf(", "[](float t) { return (expf(2 * t) - 1) / (expf(2 * t) + 1); }(")
      .fails("answers", "wrong-layer")
      .says("Use tanhf");
}

TEST_CASE("gpt2_step: the variance is a difference of squares") {
  Answer("gpt2_step")
      .change("(x[c] - mean) * (x[c] - mean)", "x[c] * x[c]")
      .change("block_sum(squares) / width", "block_sum(squares) / width - mean * mean")
      .fails("answers", "wrong-layer")
      .says("subtract the mean before");
}

TEST_CASE("gpt2_step: the embedding of position 0 at every position") {
  Answer("gpt2_step")
      .change("[*position * model.width + c]", "[0 * *position + c]")
      .fails("answers", "wrong-position");
}
