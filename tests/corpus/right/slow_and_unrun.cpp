// Right answers that cannot be followed everywhere.
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("host_uniform: a call for each number is slow and right") {
  Answer("host_uniform")
      .change("CURAND_CHECK(curandGenerateUniform(generator, out, n));",
              "for (std::size_t i = 0; i < n; ++i) curandGenerateUniform(generator, out + i, 1);")
      .passes()
      .says("left out");
}

TEST_CASE("vector_add: a pass names the lines that never ran") {
  Answer("vector_add")
      .change("  if (i < n) {", "  if (n == 0) {\n    out[0] = 1;\n  }\n  if (i < n) {")
      .change("  if (n == 0) return;",
              "  if (block_size < 0) {\n    puts(\"never\");\n  }\n  if (n == 0) return;")
      .passes()
      .says("out[0] = 1;\n    exercises/ch02/vector_add.cu:25   puts(\"never\");");
}

TEST_CASE("vector_add: blocks that take their elements from the far end") {
  Answer("vector_add")
      .change("std::size_t{blockIdx.x}", "std::size_t{gridDim.x - 1 - blockIdx.x}")
      .passes();
}

TEST_CASE("vector_add: copies a and then adds b") {
  Answer("vector_add")
      .change("a[i] + b[i];", "a[i] + (b == nullptr ? 0 : b[i]);")
      .change(">>>(a, b, out, n);",
              ">>>(a, nullptr, out, n);\n  add<<<blocks, block_size, 0, stream>>>(out, b, out, n);")
      .passes();
}

TEST_CASE("vector_add: a pass says which samples ran out of memory") {
  if (corpus::machine().gpu_works) SKIP("a GPU runs the largest sizes in the test's own process");
  Answer answer("vector_add");
  answer.include("new")
      .change("  if (n == 0) return;",
              "  if (n > 1 << 28) throw std::bad_alloc();\n  if (n == 0) return;")
      .passes();
  answer.says("sampled cases, first with n = 268435457");
  answer.says("because this machine has too little memory");
}

TEST_CASE("vector_add: a sample whose runner is killed fails nobody") {
  if (corpus::machine().gpu_works) SKIP("a GPU runs the largest sizes in the test's own process");
  // The runner takes a name by which this test finds it, and waits.
  const std::string name = "victim" + std::to_string(getpid());
  const std::jthread killer([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
      for (const auto& process : std::filesystem::directory_iterator("/proc")) {
        std::string its_name;
        std::ifstream(process.path() / "comm") >> its_name;
        if (its_name == name) kill(std::stoi(process.path().filename()), SIGKILL);
      }
    }
  });
  Answer("vector_add")
      .include("sys/prctl.h")
      .include("unistd.h")
      .change("  if (n == 0) return;", "  if (n > 1 << 28) {\n    prctl(PR_SET_NAME, \"" + name +
                                           "\");\n    sleep(60);\n  }\n  if (n == 0) return;")
      .passes()
      .says("because it was killed");
}

TEST_CASE(
    "vector_add: a function that the simulator does not support matters only where it is called") {
  if (corpus::machine().gpu_works) SKIP("a GPU has the function");
  const auto calling_when = [](const std::string& condition) {
    Answer answer("vector_add");
    return answer
        .change("  if (n == 0) return;",
                "  if (" + condition + ") cudaIpcCloseMemHandle(nullptr);\n  if (n == 0) return;")
        .grade();
  };
  for (const auto& [condition, status] :
       {std::pair("n > 0", tool::Status::not_checked), {"n > 1 << 28", tool::Status::passed}}) {
    const tool::Result result = calling_when(condition);
    INFO(result.explanation);
    CHECK(result.status == status);
    CHECK(result.explanation.find("the simulator does not support cudaIpcCloseMemHandle") !=
          std::string::npos);
  }
}
