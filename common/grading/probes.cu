#include "common/grading/probes.hpp"

namespace grading {
namespace {

__global__ void wait_for_cycles(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
#if __CUDA_ARCH__ >= 700
    __nanosleep(500);
#endif
  }
}

__global__ void add_one(int* counter) { ++*counter; }

}  // namespace

void spin(long long cycles, cudaStream_t stream) { wait_for_cycles<<<1, 1, 0, stream>>>(cycles); }

void increment(int* counter, cudaStream_t stream) { add_one<<<1, 1, 0, stream>>>(counter); }

}  // namespace grading
