// Wrong programs. Line 3 is the first of each text.
#include <catch2/generators/catch_generators.hpp>

#include "tests/programs/learner.hpp"

namespace {

class Careless : public Learner {
 public:
  // Launches the kernel on `words`, 100 zeros, and returns the report.
  std::string report(const std::string& kernel, const std::string& shape) const {
    return report_on(kernel + R"(
        int main() {
          int* words;
          cudaMalloc(&words, 400);
          cudaMemset(words, 0, 400);
          kernel<<<)" +
                     shape + R"(>>>(words);
          cudaFree(words);
        })");
  }

  std::string report_on(const std::string& source) const {
    const sys::Outcome outcome = run(source);
    INFO(outcome.output);
    CHECK(outcome.code == 1);
    return outcome.output;
  }
};

}  // namespace

TEST_CASE_METHOD(Careless, "an overrun names its line and its buffer once, with a count") {
  CHECK_THAT(report("__global__ void kernel(int* out) { out[threadIdx.x] = 1; }", "1, 128"),
             ContainsSubstring("HAZARD (out-of-bounds, 28 times)") &&
                 ContainsSubstring("main.cu:3") &&
                 ContainsSubstring("writes words[100], but words has 100 elements") &&
                 ContainsSubstring("words is allocated at main.cu:6"));
}

TEST_CASE_METHOD(Careless, "a buffer that has no variable is known by its line") {
  CHECK_THAT(report_on(R"(__global__ void kernel(int* out) { out[threadIdx.y * 100] = 1; }
      int main() {
        int* all[1];
        cudaMalloc(all, 400);
        kernel<<<1, dim3(1, 2)>>>(all[0]);
      })"),
             ContainsSubstring("thread (0, 1) of block 0 writes element 100 of the buffer") &&
                 ContainsSubstring("The buffer is allocated at main.cu:6."));
}

TEST_CASE_METHOD(Careless, "a use after a free shows the line that frees") {
  const std::string freeing = GENERATE("cudaFree(words);", "cudaFreeAsync(words, 0);");
  const std::string use = GENERATE("kernel<<<1, 1>>>(words);", "cudaMemset(words, 0, 4);");
  CHECK_THAT(report_on("__global__ void kernel(int* out) { *out = 1; }\n"
                       "int main() { int* words; cudaMalloc(&words, 4);\n" +
                       freeing + '\n' + use + " cudaDeviceSynchronize(); }"),
             ContainsSubstring("use-after-free") && ContainsSubstring("main.cu:5   " + freeing));
}

TEST_CASE_METHOD(Careless, "a far overrun is still one of its buffer") {
  CHECK_THAT(report("__global__ void kernel(int* out) { out[100000000] = 1; }", "1, 1"),
             ContainsSubstring("words[100000000]"));
  CHECK_THAT(report("__global__ void kernel(int* out) { out[threadIdx.x - 1] = 1; }", "1, 1"),
             ContainsSubstring("words[4294967295]"));
}

TEST_CASE_METHOD(Careless, "an overrun of a local array is found though nvcc unrolls it away") {
  CHECK_THAT(report(R"(__global__ void kernel(int* out) {
        int values[4];
        for (int i = 0; i <= 4; ++i) values[i] = out[i];
        out[9] = values[0] + values[3];
      })",
                    "1, 1"),
             ContainsSubstring("main.cu:5") && ContainsSubstring("values[4]"));
}

TEST_CASE_METHOD(Careless, "garbage in shared memory is a hazard if a result depends on it") {
  CHECK_THAT(report(R"(__global__ void kernel(int* out) {
        __shared__ int tile[32];
        if (threadIdx.x < 31) tile[threadIdx.x] = 1;
        __syncthreads();
        out[threadIdx.x] = tile[31 - threadIdx.x] + 1;
      })",
                    "1, 32"),
             ContainsSubstring("main.cu:7") && ContainsSubstring("tile[31]"));
}

TEST_CASE_METHOD(Careless, "a lock needs a wide enough fence on each side") {
  const auto locked = [&](const std::string& before, const std::string& after) {
    return report("__global__ void kernel(int* words) { while (atomicCAS(words, 0, 1) != 0) {}" +
                      before + "++words[1];" + after + "atomicExch(words, 0); }",
                  "2, 1");
  };
  CHECK_THAT(locked("", "__threadfence();"), ContainsSubstring("missing-fence"));
  CHECK_THAT(locked("__threadfence();", "__threadfence_block();"),
             ContainsSubstring("unsafe-handover"));
}

TEST_CASE_METHOD(Careless, "a deadlock gives the line at which each party waits") {
  CHECK_THAT(report(R"(__global__ void kernel(volatile int* flag) {
        if (threadIdx.x == 0) while (*flag == 0) {}
        __syncthreads();
        *flag = 1;
      })",
                    "1, 64"),
             ContainsSubstring("deadlock") && ContainsSubstring("main.cu:4") &&
                 ContainsSubstring("main.cu:5"));
}

TEST_CASE_METHOD(Careless, "a failed assertion gives its condition") {
  CHECK_THAT(report("__global__ void kernel(int* words) { assert(words[0] == 1); }", "1, 1"),
             ContainsSubstring("words[0] == 1") && ContainsSubstring("main.cu:3"));
}

TEST_CASE_METHOD(Careless, "a device pointer that the host reads is named") {
  CHECK_THAT(report_on("int main() { int* words; cudaMalloc(&words, 8);\nreturn words[1]; }"),
             ContainsSubstring("device-pointer") && ContainsSubstring("main.cu:4"));
}

TEST_CASE_METHOD(Careless, "a hazard inside Thrust is shown at the user's line") {
  CHECK_THAT(report_on(R"(#include <thrust/device_vector.h>
      int main() {
        thrust::device_vector<int> values(10);
        thrust::fill(values.begin(), values.begin() + 11, 7);
      })"),
             ContainsSubstring("main.cu:6") && ContainsSubstring("byte 40 of values") &&
                 ContainsSubstring("values is allocated at main.cu:5"));
}
