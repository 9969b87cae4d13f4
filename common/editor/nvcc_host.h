// What nvcc has, and clang's CUDA headers lack or hide. For clangd and clang-tidy.
#pragma once

template <typename A, typename B>
__host__ auto min(A a, B b) -> decltype(a + b);
template <typename A, typename B>
__host__ auto max(A a, B b) -> decltype(a + b);

// NOLINTBEGIN(bugprone-reserved-identifier)
template <typename T>
__device__ T __ldcg(const T* address);
template <typename T>
__device__ T __ldcs(const T* address);
template <typename T>
__device__ void __stcs(T* address, T value);

// Without it, cooperative groups hide their clusters from any compiler but nvcc.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// clangd does not offer a name that begins with two underscores if it is only in a system's header.
extern "C" __device__ void __syncthreads();
// NOLINTEND(bugprone-reserved-identifier)
