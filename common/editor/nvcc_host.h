// nvcc lets host code call min and max, and clang's CUDA headers do not. For clangd and clang-tidy.
#pragma once

template <typename A, typename B>
__host__ auto min(A a, B b) -> decltype(a + b);
template <typename A, typename B>
__host__ auto max(A a, B b) -> decltype(a + b);

// They also lack this store.
template <typename T>
__device__ void __stcs(T* address, T value);  // NOLINT(bugprone-reserved-identifier)
