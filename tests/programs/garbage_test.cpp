// Garbage is followed by value, and asynchronous copies land late. Line 3 is the first of each
// text.
#include "tests/programs/learner.hpp"

namespace {

// `kernel` takes 32 floats that nothing has written, and 32 results, which are then copied back.
const std::string launches_each = R"(
    template <typename... Kernels>
    void launch(Kernels... kernels) {
      float *unwritten, *out, results[32];
      cudaMalloc(&unwritten, 128);
      cudaMalloc(&out, 128);
      ((cudaMemset(out, 0, 128), kernels<<<1, 32>>>(unwritten, out),
        cudaMemcpy(results, out, 128, cudaMemcpyDeviceToHost)), ...);
      cudaFree(unwritten);
      cudaFree(out);
    })";

}  // namespace

TEST_CASE_METHOD(Learner, "garbage is reported where it was read, with what became of it") {
  const sys::Outcome outcome = run(R"(__device__ __noinline__ float twice(float x) { return 2 * x; }
      __global__ void a(float* in, float* out) { out[threadIdx.x] = fmaxf(twice(in[0]), 1); }
      __global__ void b(float* in, float* out) { if (in[1] > 0) printf("positive"); }
      __global__ void c(float* in, float* out) { out[__float_as_uint(in[2]) % 32] = 1; }
      __global__ void d(float* in, float* out) { if (threadIdx.x == 0) printf("%f\n", in[3]); }
      __global__ void e(float* in, float* out) {
        const float own = threadIdx.x == 7 ? in[4] : 0;
        out[threadIdx.x] = __shfl_xor_sync(~0u, own, 1) * (threadIdx.x == 6 ? 0.5f : 0.25f);
      })" + launches_each + "int main() { launch(a, b, c, d, e); }");
  CHECK(outcome.code == 1);
  const std::string cause = "], which nothing has written, and that garbage ";
  CHECK_THAT(outcome.output, ContainsSubstring("[0" + cause + "reaches a result") &&
                                 ContainsSubstring("[1" + cause + "decides a branch") &&
                                 ContainsSubstring("[2" + cause + "is used in an address") &&
                                 ContainsSubstring("[3" + cause + "is printed") &&
                                 ContainsSubstring("[4" + cause + "reaches a result"));
}

TEST_CASE_METHOD(Learner, "garbage that is masked, replaced or left behind is no hazard") {
  const sys::Outcome outcome = run(R"(__global__ void half_written(float* in, float* out) {
        if (threadIdx.x < 13) in[threadIdx.x] = 1;
        __syncthreads();
        const float4 pack = reinterpret_cast<float4*>(in)[threadIdx.x % 8];
        const int first = threadIdx.x % 8 * 4;
        out[threadIdx.x] = (first < 13 ? pack.x : 0) + (first + 1 < 13 ? pack.y : 0);
      }
      __global__ void bits(float* in, float* out) {
        __shared__ unsigned words[32];
        reinterpret_cast<unsigned char*>(words)[4 * threadIdx.x + 1] = 5;
        __syncthreads();
        const unsigned votes = __ballot_sync(~0u, in[threadIdx.x] > 0) & 0x1fff;
        if ((words[31 - threadIdx.x] >> 8 & 0xff) == 5) out[threadIdx.x] = __popc(votes);
      }
      __global__ void idle_lanes(float* in, float* out) {
        float sum = in[threadIdx.x];
        for (int gap = 4; gap > 0; gap /= 2) sum += __shfl_down_sync(~0u, sum, gap);
        if (threadIdx.x == 0) out[0] = sum;
      })" + launches_each + "int main() { launch(half_written, bits, idle_lanes); }");
  INFO(outcome.output);
  CHECK(outcome.code == 0);
}

TEST_CASE_METHOD(Learner, "managed memory is garbage until something writes it, seen or not") {
  const sys::Outcome outcome = run(R"(__global__ void count(int* total) { atomicAdd(total, 1); }
      int main() {
        int* words;
        cudaMallocManaged(&words, 12);
        std::sscanf("10", "%d", words);
        count<<<1, 32>>>(words);
        count<<<1, 32>>>(words + 1);
        cudaDeviceSynchronize();
        std::printf("%d\n", words[0]);
        std::printf("%d\n", words[1]);
        std::printf("%d\n", words[2]);
        cudaFree(words);
      })");
  CHECK_THAT(outcome.output, ContainsSubstring("42\n") && !ContainsSubstring("words[0], which") &&
                                 ContainsSubstring("updates words[1], which nothing") &&
                                 ContainsSubstring("host code reads words[2], which nothing"));
}

TEST_CASE_METHOD(Learner, "the line that makes a NaN is noted, and an unknown format is a hazard") {
  const sys::Outcome outcome = run(R"(__global__ void kernel(float*, float* out) {
        const float harmless = 1 / (1 + expf(1000 + out[threadIdx.x]));
        const float ratio = harmless / out[threadIdx.x];
        out[threadIdx.x] = ratio + 1;
        if (threadIdx.x == 0) printf("%zu\n", sizeof ratio);
      })" + launches_each + "int main() { launch(kernel); }");
  CHECK_THAT(outcome.output,
             ContainsSubstring("main.cu:5") && ContainsSubstring("computes a NaN") &&
                 ContainsSubstring("HAZARD (printf-format") && !ContainsSubstring("main.cu:4"));
}

TEST_CASE_METHOD(Learner, "a copy lands only when it is waited for, and reads until then") {
  const sys::Outcome outcome =
      run(R"(#include <cuda/barrier>
      #include <cuda_pipeline_primitives.h>
      #pragma nv_diag_suppress static_var_with_dynamic_init
      __global__ void never_waits(float*, float* out) {
        __shared__ cuda::barrier<cuda::thread_scope_block> copied;
        __shared__ float early[32];
        if (threadIdx.x == 0) init(&copied, 32);
        __syncthreads();
        cuda::memcpy_async(&early[threadIdx.x], &out[0], cuda::aligned_size_t<4>(4), copied);
        __syncthreads();
        if (threadIdx.x > 0) out[threadIdx.x] = early[31 - threadIdx.x];
      }
      __global__ void changes_source(float*, float* out) {
        __shared__ float old[32];
        __pipeline_memcpy_async(&old[threadIdx.x], &out[threadIdx.x], 4);
        __pipeline_commit();
        out[threadIdx.x] = 1;
        __pipeline_wait_prior(0);
      }
      __global__ void waits_too_little(float*, float* out) {
        __shared__ float stage[32];
        __pipeline_memcpy_async(&stage[threadIdx.x], &out[0], 4);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        const float value = stage[31 - threadIdx.x];
        __pipeline_wait_prior(0);
        if (threadIdx.x > 0) out[threadIdx.x] = value;
      })" +
          launches_each + "int main() { launch(never_waits, changes_source, waits_too_little); }");
  CHECK_THAT(outcome.output,
             ContainsSubstring("reads early[") && ContainsSubstring("reaches a result") &&
                 ContainsSubstring("may still be reading") &&
                 ContainsSubstring("__pipeline_wait_prior(1);") && !ContainsSubstring("race-in"));
}

TEST_CASE_METHOD(Learner,
                 "a shuffle may meet one on the other side of a branch, but not a later one") {
  const sys::Outcome outcome = run(R"(__global__ void both_sides(float*, float* out) {
        for (unsigned i = 0; i < 4; ++i) {
          if ((threadIdx.x + i) % 2 == 0) out[threadIdx.x] += __shfl_xor_sync(~0u, 1.0f, 1);
          else atomicAdd(&out[threadIdx.x], __shfl_xor_sync(~0u, 2.0f, 1));
        }
      }
      __global__ void skipped(float*, float* out) {
        float value = threadIdx.x;
        if (threadIdx.x < 16) value = __shfl_xor_sync(~0u, value, 16);
        out[threadIdx.x] = value + __shfl_xor_sync(~0u, 1.0f, 1);
      })" + launches_each + "int main() { launch(both_sides, skipped); }");
  CHECK_THAT(outcome.output,
             ContainsSubstring("main.cu:11") && ContainsSubstring("lane 16 skips it") &&
                 !ContainsSubstring("main.cu:5") && !ContainsSubstring("main.cu:6"));
}
