// What `workbook run FILE.cu` takes, and what it gives back.
#include "tests/programs/learner.hpp"

namespace {

const std::string endless = R"(#include <cstdio>
__global__ void count(volatile unsigned long long* counters) {
  unsigned long long even = counters[blockIdx.x];
  do counters[blockIdx.x] = even = 5 * even + 2; while (even != 1);
}
int main() {
  unsigned long long* counters;
  cudaMalloc(&counters, 16);
  cudaMemset(counters, 0, 16);
  count<<<2, 1>>>(counters);
  cudaDeviceSynchronize();
})";

}  // namespace

TEST_CASE_METHOD(Learner, "a program gets its files, flags, arguments and input") {
  write("head ers/scale.h", "void scale(int* value);\n");
  write("scale.cu", R"(
      __global__ void multiply(int* value) { *value *= FACTOR; }
      void scale(int* value) { multiply<<<1, 1>>>(value); })");
  write("vector_add.cpp", R"(#include <cuda_runtime.h>
      #include <cstdio>
      #include <scale.h>
      int main(int, char** words) {
        int* value;
        cudaMallocManaged(&value, 4);
        if (std::scanf("%d", value) != 1 || std::fopen("scale.cu", "r") == nullptr) return 9;
        scale(value);
        cudaDeviceSynchronize();
        std::printf("%d [%s] [%s]\n", *value, words[1], words[2]);
        cudaFree(value);
        return 5;
      })");
  const sys::Outcome outcome =
      script("run vector_add.cpp scale.cu -I 'head ers' -D FACTOR=3 -- '$x y' --gpu <<<14");
  CHECK(outcome.output == "42 [$x y] [--gpu]\n");
  CHECK(outcome.code == 5);
}

TEST_CASE_METHOD(Learner, "a program is compiled again only when something of it changes") {
  write("word.h", "#define WORD \"one\"\n");
  write("main.cu", "#include <cstdio>\n#include \"word.h\"\nint main() { std::puts(WORD); }\n");
  const sys::Outcome outcome = script(R"(
      run main.cu; touch mark; run main.cu
      find "${workbook%/*}/programs" -newer mark '(' -name '*.o' -o -name program ')'
      sed -i s/one/two/ word.h; touch -d 2001-01-01 word.h; run main.cu)");
  CHECK(outcome.output == "one\none\ntwo\n");
}

TEST_CASE_METHOD(Learner, "main may come from a header, but must come from somewhere") {
  write("driver.h", "int answer();\nint main() { return answer(); }\n");
  CHECK(run("#include \"driver.h\"\nint answer() { return 7; }").code == 7);
  const sys::Outcome outcome = run("int answer() { return 7; }");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.output, ContainsSubstring("does not define main()"));
}

TEST_CASE_METHOD(Learner, "device code may call that of another file") {
  write("twice.cu", "__device__ int twice(int n) { return 2 * n; }\n");
  write("main.cu", R"(#include <cstdio>
      __device__ int twice(int n);
      __global__ void show() { printf("%d\n", twice(21)); }
      int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  CHECK(script("run main.cu twice.cu").output == "42\n");
}

TEST_CASE_METHOD(Learner, "a device variable may be declared in a header, as with -rdc=true") {
  write("answer.h", "extern __device__ int answer;\n");
  write("answer.cu", "#include \"answer.h\"\n__device__ int answer = 42;\n");
  write("main.cu", R"(#include <cstdio>
      #include "answer.h"
      __global__ void show() { printf("%d\n", answer); }
      int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  CHECK(script("run main.cu answer.cu -rdc=true").output == "42\n");
}

TEST_CASE_METHOD(Learner, "a program that does not build gives its error and 1") {
  const sys::Outcome outcome = run("int main() { return missing; }");
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.output, ContainsSubstring("main.cu") && ContainsSubstring("\"missing\""));
}

TEST_CASE_METHOD(Learner, "what the simulator does not support is named in one line") {
  const sys::Outcome call = run(R"(
      int main() { cudaIpcMemHandle_t handle; cudaIpcGetMemHandle(&handle, nullptr); })");
  CHECK(call.code == 2);
  CHECK(call.output ==
        "workbook: the simulator does not support cudaIpcGetMemHandle (main.cu:4)\n");

  const sys::Outcome foreign =
      run("extern \"C\" int cufftDestroy(int);\nint main() { cufftDestroy(0); }");
  CHECK(foreign.code == 2);
  CHECK_THAT(foreign.output, ContainsSubstring("the simulator does not support cufftDestroy"));

  const sys::Outcome library = run("#include <cudnn_of_tomorrow.h>\nint main() {}");
  CHECK(library.code == 2);
  CHECK(sys::lines_of(library.output).size() == 1);
  CHECK_THAT(library.output, ContainsSubstring("<cudnn_of_tomorrow.h>"));
}

TEST_CASE_METHOD(Learner, "a trial run that proves nothing gets a note") {
  const sys::Outcome outcome = run(R"(
      __global__ void odd() {
      #ifdef __CUDACC_DEBUG__
        asm volatile("frobnicate;");
      #endif
      }
      int main() { odd<<<1, 1>>>(); cudaDeviceSynchronize(); })");
  CHECK(outcome.code == 0);
  CHECK_THAT(
      outcome.output,
      ContainsSubstring(
          "An extra check of kernel odd was not finished, because the simulator does not support"));
}

TEST_CASE_METHOD(Learner, "a kernel that nothing waits for is run, with notes and no hazard") {
  const sys::Outcome outcome = run(R"(
      __global__ void greet() { printf("hello\n"); }
      int main() {
        void* kept;
        cudaMalloc(&kept, 100);
        cudaEvent_t event;
        cudaEventCreate(&event);
        cudaEventRecord(event);
        cudaEventSynchronize(event);
        float time;
        for (int i = 0; i < 2; ++i) cudaEventElapsedTime(&time, event, event);
        greet<<<1, 1>>>();
      })");
  CHECK(outcome.succeeded());
  CHECK_THAT(outcome.output, ContainsSubstring("hello\n") &&
                                 ContainsSubstring("without waiting for kernel greet") &&
                                 ContainsSubstring("100 bytes is never freed") &&
                                 ContainsSubstring("are not real"));
  CHECK(outcome.output.find("are not real") == outcome.output.rfind("are not real"));
}

TEST_CASE_METHOD(Learner, "more memory than the card has is refused, and the program goes on") {
  const sys::Outcome outcome = run(R"(
      int main() {
        void* all;
        if (cudaMalloc(&all, 1ULL << 40) != cudaErrorMemoryAllocation) return 3;
        size_t left, total;
        cudaMalloc(&all, 1 << 20);
        cudaMemGetInfo(&left, &total);
        return cudaMalloc(&all, total) == cudaErrorMemoryAllocation && left < total ? 0 : 4;
      })");
  INFO(outcome.output);
  CHECK(outcome.succeeded());
}

TEST_CASE_METHOD(Learner, "a terminal shows progress, and Ctrl-C says where the program was") {
  write("main.cu", endless);
  // The signal may come in a warp's turn or between two, and the line is the loop's either way.
  for (int attempt = 0; attempt < 3; ++attempt) {
    const sys::Outcome outcome = script(R"(rm -f screen
        { for _ in {1..600}; do grep -qs 'block 2 of 2' screen && break; sleep 0.1; done
          printf '\3'; sleep 0.2; } | script -qefc 'exec "$workbook" run main.cu' screen)");
    CHECK(outcome.code == 130);
    CHECK_THAT(outcome.output, ContainsSubstring("count: block 2 of 2") &&
                                   ContainsSubstring("STOPPED") && ContainsSubstring("main.cu:4") &&
                                   ContainsSubstring("The program was in kernel count"));
  }
}

TEST_CASE_METHOD(Learner, "gdb stops in a chosen thread, in a call, and at a hazard") {
  if (sys::find_program("gdb").empty()) SKIP("gdb is not installed");
  write("main.cu", R"(#include <cuda_fp16.h>
      __device__ int square(int n, __half unused) {
        return n * n;
      }
      __global__ void fill(int* out) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        const __half part = i / 4.0f;
        const int area = square(i, part);
        out[i] = area;
      }
      int main() {
        int* out;
        cudaMalloc(&out, 64);
        fill<<<2, 8>>>(out);
        fill<<<1, 17>>>(out);
        cudaFree(out);
      })");
  const sys::Outcome outcome = script(R"(
      printf '%s\n' 'break main.cu:8 if threadIdx.x == 1 && blockIdx.x == 1' continue 'print part' \
        step 'print n' finish delete continue 'print area' | run main.cu --debug)");
  CHECK_THAT(outcome.output, ContainsSubstring("$1 = 2.25") && ContainsSubstring("$2 = 9") &&
                                 ContainsSubstring("$3 = 256"));
}
