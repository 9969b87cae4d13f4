#include <cassert>

#include "tests/runtime/questions/kernels.hpp"

namespace questions {

__device__ int device_numbers[4] = {1, 2, 3, 4};
__constant__ int constant_numbers[2] = {5, 6};

__global__ void add_once(int* counter, int amount) {
  const unsigned block = blockIdx.x + blockIdx.y + blockIdx.z;
  if (block + threadIdx.x + threadIdx.y + threadIdx.z == 0) *counter += amount;
}

__global__ void __launch_bounds__(64) bounded() {
  __shared__ volatile int tile[256];
  tile[threadIdx.x] = constant_numbers[0];
  if (tile[threadIdx.x] == 0) device_numbers[0] = 0;
}

// Long enough that a call that does not wait returns first, even on a busy machine.
__global__ void sleep_a_second() {
  for (int millisecond = 0; millisecond < 1000; ++millisecond) __nanosleep(1'000'000);
}

__global__ void trap() { __trap(); }

__global__ void assert_not_zero([[maybe_unused]] int value) { assert(value != 0); }

__global__ void try_malloc(int* succeeded, size_t bytes) {
  void* block = malloc(bytes);
  *succeeded = block != nullptr ? 1 : 0;
  free(block);
}

__device__ __noinline__ int sum_down_from(int n) {
  volatile int kept[16];
  kept[n % 16] = n;
  return n == 0 ? 0 : sum_down_from(n - 1) + kept[n % 16];
}

__global__ void recurse(int* sum, int depth) { *sum = sum_down_from(depth); }

__global__ void fast_sine(float* out, float angle) {
  out[0] = roundf(100 * __sinf(angle)) + 0.5f;
  out[1] = roundf(100 * __cosf(angle)) + 0.5f;
}

__global__ void fetch_texel(int* out, cudaTextureObject_t texture, float x, float y) {
  *out = tex2D<int>(texture, x, y);
}

const void* const add_kernel = reinterpret_cast<const void*>(add_once);
const void* const bounded_kernel = reinterpret_cast<const void*>(bounded);
const void* const sleep_kernel = reinterpret_cast<const void*>(sleep_a_second);
const void* const trap_kernel = reinterpret_cast<const void*>(trap);
const void* const assert_kernel = reinterpret_cast<const void*>(assert_not_zero);
const void* const malloc_kernel = reinterpret_cast<const void*>(try_malloc);
const void* const recursion_kernel = reinterpret_cast<const void*>(recurse);
const void* const sine_kernel = reinterpret_cast<const void*>(fast_sine);
const void* const texture_kernel = reinterpret_cast<const void*>(fetch_texel);
const void* const device_symbol = device_numbers;
const void* const constant_symbol = constant_numbers;

void launch_with_chevrons(int* counter, int block_size) { add_once<<<1, block_size>>>(counter, 1); }

}  // namespace questions
