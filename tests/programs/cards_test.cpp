// Which card a program gets, and what it is told of the cards that it does not get.
#include "tests/programs/learner.hpp"

TEST_CASE_METHOD(Learner, "the flag -arch chooses a real card, whose limits hold") {
  write("main.cu", R"(#include <cstdio>
      __global__ void nothing() {}
      int main() {
        cudaDeviceProp card;
        cudaGetDeviceProperties(&card, 0);
        std::printf("%d.%d %zu KB %d\n", card.major, card.minor, card.sharedMemPerBlockOptin >> 10,
                    card.maxThreadsPerMultiProcessor);
        cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 120 << 10);
      })");
  CHECK(script("run main.cu").output == "8.0 163 KB 2048\n");
  const sys::Outcome small = script("run -O3 main.cu -arch sm_86 --use_fast_math -rdc=true -lm");
  CHECK(small.code == 1);
  CHECK_THAT(small.output, ContainsSubstring("8.6 99 KB 1536") &&
                               ContainsSubstring("the RTX 3060 allows 101376"));
  CHECK_THAT(script("run main.cu -arch=sm_120").output, ContainsSubstring("no card of sm_120"));
  CHECK_THAT(script("run main.cu -Xcompiler 'a;b'").output, ContainsSubstring("cannot take 'a;b'"));
}

TEST_CASE_METHOD(Learner, "a program that needs sm_89 or sm_90a gets it") {
  const sys::Outcome fp8 = run(R"(__global__ void show(float value) {
        unsigned short pair;
        asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(value));
        printf("%x\n", pair);
      }
      int main() { show<<<1, 1>>>(1); return cudaDeviceSynchronize(); })");
  CHECK(fp8.succeeded());
  CHECK_THAT(fp8.output, ContainsSubstring("3838\n") && ContainsSubstring("-arch=sm_89"));

  const sys::Outcome hopper = run(R"(__global__ void wait() { asm("wgmma.fence.sync.aligned;"); }
      int main() { wait<<<1, 128>>>(); })");
  CHECK(hopper.succeeded());
  CHECK_THAT(hopper.output, ContainsSubstring("-arch=sm_90a"));
}

TEST_CASE_METHOD(Learner, "code for a newer card or a second GPU is named as not checked") {
  const sys::Outcome outcome = run(R"(__global__ void greet() {
      #if __CUDA_ARCH__ == 860
        printf("hello");
      #endif
      }
      int main(int count, char**) {
        if (count == 2) cudaSetDevice(1);
        if (count == 3) cudaDeviceEnablePeerAccess(1, 0);
      })");
  CHECK(outcome.succeeded());
  CHECK_THAT(outcome.output, ContainsSubstring("a newer card, sm_86") &&
                                 ContainsSubstring("main.cu:5   printf") &&
                                 ContainsSubstring("Not checked: the code for a second GPU"));
  const sys::Outcome chosen = script("run main.cu -- second");
  CHECK(chosen.code == 2);
  CHECK(chosen.output == "workbook: the simulator does not support a second GPU (main.cu:9)\n");
}

TEST_CASE_METHOD(Learner, "a grade names the cards that have too little shared memory") {
  const tool::Exercise exercise = catalog.select_one("vector_add");
  std::string text = sys::read_file(solution(exercise));
  text.insert(text.find("void vector_add("), "__global__ void roomy() {}\n");
  text.insert(
      text.find("if (n == 0)"),
      "cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 120 << 10);");
  sys::write_file(file(exercise), text);
  CHECK_THAT(
      shell("CUDA_VISIBLE_DEVICES= build/workbook grade vector_add").output,
      ContainsSubstring("vector_add: passed") &&
          ContainsSubstring("cannot launch it: T4, RTX 3060, RTX 3090, RTX 4060, RTX 4090."));
}

TEST_CASE_METHOD(Learner, "the driver's API needs cuInit, and has one context") {
  write("main.cu", R"(#include <cuda.h>
      int main(int count, char**) {
        CUdevice device;
        if (count == 1) return cuDeviceGet(&device, 0);
        CUcontext context;
        cudaFree(nullptr);
        #if CUDA_VERSION >= 13000
        cuCtxCreate(&context, nullptr, 0, 0);
        #else
        cuCtxCreate(&context, 0, 0);
        #endif
      })");
  CHECK_THAT(
      script("run main.cu").output,
      ContainsSubstring("cuDeviceGet fails with CUDA_ERROR_NOT_INITIALIZED, because cuInit"));
  CHECK_THAT(script("run main.cu -- two").output,
             ContainsSubstring("not support a second context"));
}
