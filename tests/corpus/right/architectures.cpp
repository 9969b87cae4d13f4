// Code that is not the same on every card.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;
using tool::Status;

TEST_CASE("monte_carlo_pi: an instruction that sm_75 lacks passes with a note") {
  const tool::Result result =
      Answer("monte_carlo_pi")
          .change("count += __shfl_down_sync(0xffffffff, count, distance);",
                  "if (distance == 1) count = __reduce_add_sync(~0U, unsigned(count));")
          .grade();
  INFO(result.explanation);
  CHECK(result.status == Status::passed);
  CHECK(result.explanation.find("needs sm_80 or newer") != std::string::npos);
}

TEST_CASE("vector_add: a path for sm_75 that is wrong") {
  Answer("vector_add")
      .change("out[i] = a[i] + b[i];",
              "\n#if __CUDA_ARCH__ >= 800\nout[i] = a[i] + b[i];\n#else\nout[i] = a[i];\n#endif")
      .fails("answers", "wrong-value");
}

TEST_CASE("vector_add: a cluster is checked on a simulated H100") {
  const tool::Result result =
      Answer("vector_add").change("__global__ void", "__global__ void __cluster_dims__(1)").grade();
  INFO(result.explanation);
  CHECK(result.status == Status::passed);
  CHECK(result.explanation.find("needs sm_90 or newer") != std::string::npos);
}
