// Declares every function in cuda_calls.hpp.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <library_types.h>

// curand.h includes cuda_runtime.h, whose overloads would leave no one function of each name.
#pragma push_macro("__CUDA_RUNTIME_H__")
#define __CUDA_RUNTIME_H__  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
#include <curand.h>
#pragma pop_macro("__CUDA_RUNTIME_H__")

#include <cstddef>

// An answer may use these, so they are passed on like any other.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// Not every toolkit has cuda_profiler_api.h, and only nvcc's own code may include the rest.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();
void** __cudaRegisterFatBinary(void* wrapper);
void __cudaRegisterFatBinaryEnd(void** module);
void __cudaRegisterFunction(void** module, const char* on_host, char* on_device, const char* symbol,
                            int threads, uint3* thread, uint3* block, dim3* block_shape,
                            dim3* grid_shape, int* warp);
void __cudaRegisterVar(void** module, char* on_host, char* on_device, const char* symbol,
                       int is_extern, std::size_t bytes, int is_constant, int is_global);
void __cudaRegisterManagedVar(void** module, void** pointer, char* on_device, const char* symbol,
                              int is_extern, std::size_t bytes, int is_constant, int is_global);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
