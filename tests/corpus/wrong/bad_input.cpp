// Files that do not build, and programs that do not end well.
#include "tests/corpus/corpus.hpp"

using corpus::Answer;

namespace {

Answer& doing(Answer&& answer, const std::string& statement) {
  return answer.change("  if (n == 0) return;", statement + "\n  if (n == 0) return;");
}

}  // namespace

TEST_CASE("vector_add: a syntax error") {
  Answer("vector_add").change("b[i];", "b[i]]").fails_at_once("build", "compile", "out[i]");
}

TEST_CASE("vector_add: a misspelt name below a __device__ lambda") {
  doing(Answer("vector_add"), "[[maybe_unused]] auto one = [] __device__ { return 1; };")
      .change("cudaGetLastError", "cudaLastError")
      .fails_at_once("build", "compile", "cudaLastError");
}

TEST_CASE("vector_add: a changed signature") {
  Answer("vector_add")
      .change("int block_size,", "unsigned block_size,")
      .fails_at_once("build", "signature");
}

TEST_CASE("vector_add: a main of its own") {
  Answer("vector_add")
      .change("}  // namespace workbook", "}\nint main() {}")
      .fails_at_once("build", "signature");
}

TEST_CASE("vector_add: a function that is never defined") {
  doing(Answer("vector_add"), "void helper();\nhelper();").fails_at_once("build", "link");
}

TEST_CASE("vector_add: a crash") {
  doing(Answer("vector_add"), "int* volatile nowhere = nullptr;\n*nowhere = 1;")
      .fails_at_once("answers", "crash", "*nowhere = 1");
}

TEST_CASE("vector_add: endless recursion") {
  doing(Answer("vector_add"), "if (n > 0) vector_add(a, b, out, n, block_size, stream);")
      .fails_at_once("answers", "crash");
}

TEST_CASE("vector_add: an endless loop in the kernel") {
  Answer("vector_add")
      .change("if (i < n) {\n    out", "while (i < n) { out")
      .fails_at_once("answers", "endless-loop", "while");
}

TEST_CASE("vector_add: an endless loop on the host") {
  doing(Answer("vector_add"), "for (volatile bool again = true; again;) {}")
      .fails_at_once("answers", "endless-loop", "again");
}

TEST_CASE("vector_add: a flood of output") {
  doing(Answer("vector_add"), R"(for (;;) printf("%1000d\n", 1);)")
      .fails_at_once("answers", "flood");
}

TEST_CASE("vector_add: an early exit") {
  doing(Answer("vector_add"), "exit(0);").fails_at_once("answers", "exit", "exit(0)");
}

TEST_CASE("vector_add: an exit that runs no handlers") {
  doing(Answer("vector_add"), "_Exit(0);").fails_at_once("answers", "crash");
}

TEST_CASE("vector_add: throws something that is no exception") {
  doing(Answer("vector_add"), "if (n > 0) throw 1;").fails_at_once("answers", "exception");
}

TEST_CASE("vector_add: a failed assertion in the kernel") {
  Answer("vector_add")
      .include("cassert")
      .change("  if (i < n) {", "  assert(i < n);\n  {")
      .fails_at_once("hazards", "assertion", "assert");
}
