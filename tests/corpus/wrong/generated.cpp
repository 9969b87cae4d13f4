// Mistakes that only one of the generated kinds of case or schedule shows.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("tree_dot: a compare-and-swap that is never retried") {
  Answer("tree_dot")
      .change("atomicAdd(result, partial_sums[0])", R"({
          const float seen = *(volatile float*)result;
          atomicCAS((int*)result, __float_as_int(seen), __float_as_int(seen + partial_sums[0]));
        })")
      .fails("answers", "one-block-counted")
      .says("n = 33");
}

TEST_CASE("fast_scan: a poll that gives up") {
  Answer("fast_scan")
      .change("    do {", "    int tries = 0;\n    do {")
      .change("status >> 32 == not_ready));", "status >> 32 == not_ready) && ++tries < 1000);")
      .fails("answers", "lost-carry");
}

TEST_CASE("fast_scan: scratch is cleared only when it has moved") {
  Answer("fast_scan")
      .include("utility")
      .change("  CUDA_CHECK(cudaMemsetAsync(scratch,", R"(static void* cleared = nullptr;
          if (std::exchange(cleared, scratch) != scratch)
            CUDA_CHECK(cudaMemsetAsync(scratch,)")
      .fails("hazards", "out-of-bounds")
      .says("in a second call");
}

TEST_CASE("compact: 0 stands for a value that is dropped") {
  Answer("compact")
      .change("is_kept = value > threshold;", "is_kept = (value > threshold ? value : 0) != 0;")
      .fails("answers", "nothing-written")
      .says("many zeros");
}

TEST_CASE("compact: an empty input's count is copied from the stack") {
  Answer("compact")
      .change("  // An empty input gets", R"(if (const Count zero = 0; n == 0)
            return CUDA_CHECK(cudaMemcpyAsync(count, &zero, 4, cudaMemcpyHostToDevice, stream));
          // )")
      .fails("hazards", "dangling-copy")
      .says("n = 0");
}

TEST_CASE("vector_add: a tiny sum is flushed to zero") {
  Answer("vector_add")
      .change("a[i] + b[i];", "fabsf(a[i] + b[i]) < 1e-20f ? 0 : a[i] + b[i];")
      .fails("answers", "wrong-value")
      .says("With n = 1, ");
}
