// The kernels of the runtime's tests, which are plain C++.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

// Adds one to *counter, once, whatever the shape. Returns the launch's status.
cudaError_t count(int* counter, cudaStream_t stream, dim3 grid = 1, dim3 block = 1,
                  std::size_t shared_bytes = 0);

// The statuses of ways to read a __device__ variable, which holds 7.
struct SymbolReads {
  int value = 0;
  cudaError_t by_name, by_host_address, by_name_with_ampersand, by_device_address;
};
SymbolReads read_symbol();

// Keeps the stream busy for some milliseconds.
void delay(cudaStream_t stream);

// Each of 32 lanes stores what it gets from every kind of warp call, one row for each kind.
inline constexpr int warp_call_kinds = 8;
void make_warp_calls(unsigned* rows);

// 64 threads apply each kind of atomic to a word of its own.
inline constexpr int atomic_kinds = 7;
void apply_atomics(unsigned* words);

// Of 96 threads, those from 40 up return, and the rest count themselves at a barrier.
void count_at_barrier(int* count);
