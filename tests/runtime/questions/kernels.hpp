// The kernels and device variables that the questions use, as the runtime's C functions take them.
#pragma once

#include <cuda_runtime.h>

namespace questions {

extern const void* const add_kernel;      // (int* counter, int amount): the first thread adds
extern const void* const bounded_kernel;  // (): at most 64 threads, and 1024 bytes of shared memory
extern const void* const sleep_kernel;    // (): takes about a second
extern const void* const trap_kernel;     // ()
extern const void* const assert_kernel;   // (int value): asserts that it is not 0
extern const void* const malloc_kernel;   // (int* succeeded, size_t bytes)
extern const void* const recursion_kernel;  // (int* sum, int depth): about 100 bytes a call
extern const void* const sine_kernel;       // (float* out, float angle), with __sinf and __cosf
extern const void* const texture_kernel;    // (int* out, cudaTextureObject_t, float x, float y)

extern const void* const device_symbol;    // the ints 1, 2, 3 and 4
extern const void* const constant_symbol;  // the ints 5 and 6

void launch_with_chevrons(int* counter, int block_size);

}  // namespace questions
