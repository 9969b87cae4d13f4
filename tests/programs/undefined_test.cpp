// What a card leaves undefined, and what only looks so. Line 3 is the first of each text.
#include "tests/programs/learner.hpp"

namespace {

std::string halving(const std::string& guard) {
  return R"(__global__ void halve(float* values, int n) {
        const float own = values[min(threadIdx.x, n - 1)];
        const float last = own / 2;
        if ()" +
         guard + R"() values[threadIdx.x] = last;
      }
      int main() {
        float* values;
        cudaMallocManaged(&values, 64 * sizeof(float));
        for (int i = 0; i < 64; ++i) values[i] = 6;
        for (int call = 0; call < 2; ++call) halve<<<1, 64>>>(values, 20);
        cudaFree(values);
      })";
}

}  // namespace

TEST_CASE_METHOD(Learner, "a racing read is a note if its value is thrown away") {
  const sys::Outcome outcome = run(halving("threadIdx.x < n"));
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.output, ContainsSubstring("Note") && ContainsSubstring("is thrown away"));
}

TEST_CASE_METHOD(Learner, "a racing read is a hazard if one of many readers keeps its value") {
  const sys::Outcome outcome = run(halving("threadIdx.x < n || threadIdx.x == 45"));
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.output,
             ContainsSubstring("HAZARD (race-in-global") && !ContainsSubstring("is thrown away"));
}

TEST_CASE_METHOD(Learner, "__ldg may come before its kernel's write, but not after it") {
  const sys::Outcome outcome = run(R"(__global__ void twice(int* values) {
        values[threadIdx.x] = __ldg(&values[threadIdx.x]) + 1;
        __syncthreads();
        values[64 + threadIdx.x] = __ldg(&values[63 - threadIdx.x]);
      }
      int main() {
        int* values;
        cudaMalloc(&values, 512);
        cudaMemset(values, 0, 512);
        twice<<<1, 64>>>(values);
        cudaFree(values);
      })");
  CHECK_THAT(outcome.output, ContainsSubstring("HAZARD (stale-read") &&
                                 ContainsSubstring(")\n  main.cu:6") &&
                                 !ContainsSubstring(")\n  main.cu:4"));
}

TEST_CASE_METHOD(Learner, "recursion must fit in the stack that the program has asked for") {
  write("main.cu", R"(__device__ __noinline__ int sum(int n) {
        volatile int kept[16];
        kept[n % 16] = n;
        return n == 0 ? 0 : sum(n - 1) + kept[n % 16];
      }
      __global__ void kernel(int* out) { *out = sum(100); }
      int main(int count, char**) {
        int* out;
        if (count > 1) cudaDeviceSetLimit(cudaLimitStackSize, 1 << 14);
        cudaMalloc(&out, 4);
        kernel<<<1, 1>>>(out);
        cudaFree(out);
      })");
  CHECK_THAT(script("run main.cu").output, ContainsSubstring("its stack of 1024 bytes is full"));
  CHECK(script("run main.cu -- larger").code == 0);
}

TEST_CASE_METHOD(Learner, "to arrive at a barrier orders nothing, until the thread also waits") {
  const sys::Outcome outcome = run(R"(#include <cuda_awbarrier_primitives.h>
      template <bool waits>
      __global__ void exchange(int* out) {
        __shared__ __mbarrier_t barrier;
        __shared__ int values[64];
        if (threadIdx.x == 0) __mbarrier_init(&barrier, 64);
        __syncthreads();
        values[threadIdx.x] = threadIdx.x;
        const auto token = __mbarrier_arrive(&barrier);
        while (waits && !__mbarrier_test_wait(&barrier, token)) continue;
        if (waits) out[threadIdx.x] = values[63 - threadIdx.x];
        if (!waits) out[threadIdx.x] = values[threadIdx.x ^ 32];
      }
      int main() {
        int* out;
        cudaMalloc(&out, 256);
        exchange<true><<<1, 64>>>(out);
        exchange<false><<<1, 64>>>(out);
        cudaFree(out);
      })");
  CHECK_THAT(outcome.output, ContainsSubstring("main.cu:14") && !ContainsSubstring("main.cu:13"));
}

TEST_CASE_METHOD(Learner, "a thread's own default stream does not wait for other streams") {
  write("main.cu", R"(__global__ void add(int* sum) { *sum += 1; }
      int main() {
        int *sum, result = 0;
        cudaStream_t other;
        cudaStreamCreate(&other);
        cudaMalloc(&sum, 4);
        cudaMemcpy(sum, &result, 4, cudaMemcpyHostToDevice);
        cudaDeviceSynchronize();
        add<<<1, 1, 0, other>>>(sum);
        add<<<1, 1>>>(sum);
        cudaFree(sum);
      })");
  CHECK(script("run main.cu").code == 0);
  CHECK_THAT(script("run main.cu --default-stream per-thread").output,
             ContainsSubstring("HAZARD (race-between-streams"));
}
