#include "tests/runtime/kernels.hpp"

namespace {

__device__ int seven = 7;

__global__ void add_one(int* counter) {
  const unsigned block = blockIdx.x + blockIdx.y + blockIdx.z;
  if (block + threadIdx.x + threadIdx.y + threadIdx.z == 0) ++*counter;
}

__global__ void spin() {
  const long long start = clock64();
  while (clock64() - start < 100'000'000) {
#if __CUDA_ARCH__ >= 700
    __nanosleep(100'000);
#endif
  }
}

__global__ void warp_calls(unsigned* rows) {
  constexpr unsigned all = 0xffffffff;
  const unsigned lane = threadIdx.x;
#if __CUDA_ARCH__ >= 700
  const unsigned same_quarter = __match_any_sync(all, lane / 4);
#else  // an older card has no such instruction
  const unsigned same_quarter = 0xfU << lane / 4 * 4;
#endif
  const unsigned results[warp_call_kinds]{__shfl_sync(all, lane, 9, 8),
                                          __shfl_down_sync(all, lane, 3, 16),
                                          __shfl_up_sync(all, lane, 3, 16),
                                          __shfl_xor_sync(all, lane, 8, 8),
                                          __shfl_down_sync(all, lane, 33),
                                          __ballot_sync(all, lane % 3 == 0),
                                          same_quarter,
                                          static_cast<unsigned>(__any_sync(all, lane == 7) != 0)};
  for (int kind = 0; kind < warp_call_kinds; ++kind) rows[32 * kind + lane] = results[kind];
}

__global__ void atomics(unsigned* words) {
  atomicAdd(&words[0], threadIdx.x);
  atomicSub(&words[1], 1);
  atomicMax(&words[2], threadIdx.x);
  atomicInc(&words[3], 9);
  atomicDec(&words[4], 9);
  atomicOr(&words[5], threadIdx.x);
  atomicCAS(&words[6], 0, 5);
}

__global__ void barrier_after_return(int* count) {
  if (threadIdx.x >= 40) return;
  const int threads = __syncthreads_count(1);
  if (threadIdx.x == 0) *count = threads;
}

}  // namespace

cudaError_t count(int* counter, cudaStream_t stream, dim3 grid, dim3 block,
                  std::size_t shared_bytes) {
  add_one<<<grid, block, shared_bytes, stream>>>(counter);
  return cudaGetLastError();
}

SymbolReads read_symbol() {
  SymbolReads reads{};
  int unused = 0;
  reads.by_name = cudaMemcpyFromSymbol(&unused, seven, sizeof(int));
  reads.by_host_address = cudaMemcpy(&unused, &seven, sizeof(int), cudaMemcpyDeviceToHost);
  reads.by_name_with_ampersand = cudaMemcpyFromSymbol(&unused, &seven, sizeof(int));
  void* address = nullptr;
  cudaGetSymbolAddress(&address, seven);
  reads.by_device_address = cudaMemcpy(&reads.value, address, sizeof(int), cudaMemcpyDeviceToHost);
  return reads;
}

void delay(cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(); }

void make_warp_calls(unsigned* rows) { warp_calls<<<1, 32>>>(rows); }

void apply_atomics(unsigned* words) { atomics<<<2, 32>>>(words); }

void count_at_barrier(int* count) { barrier_after_return<<<1, 96>>>(count); }
