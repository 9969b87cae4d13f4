#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include <thread>
#include <vector>

#include "expect.hpp"

namespace {

__global__ void add(int* value, int amount) { *value += amount; }

void work_on_own_stream(int amount) {
  cudaStream_t stream = nullptr;
  int* value = nullptr;
  SUCCEEDS(cudaStreamCreate(&stream));
  SUCCEEDS(cudaMallocHost(&value, sizeof *value));
  *value = 1;
  add<<<1, 1, 0, stream>>>(value, amount);
  SUCCEEDS(cudaLaunchHostFunc(stream, [](void* data) { *static_cast<int*>(data) *= 10; }, value));
  add<<<1, 1, 0, stream>>>(value, amount);
  SUCCEEDS(cudaStreamSynchronize(stream));
  EXPECT(*value == (1 + amount) * 10 + amount);
  SUCCEEDS(cudaFreeHost(value));
  SUCCEEDS(cudaStreamDestroy(stream));
}

}  // namespace

int main() {
  cudaDeviceProp card{};
  int clock_rate = 0;
  SUCCEEDS(cudaGetDeviceProperties(&card, 0));
  SUCCEEDS(cudaDeviceGetAttribute(&clock_rate, cudaDevAttrClockRate, 0));
  EXPECT(card.warpSize == 32 && card.major >= 7 && clock_rate > 0);

  SUCCEEDS(cudaProfilerStart());
  nvtxRangePushA("threads");
  std::vector<std::thread> threads;
  for (const int amount : {1, 2, 3, 4}) threads.emplace_back(work_on_own_stream, amount);
  for (std::thread& thread : threads) thread.join();
  nvtxRangePop();
  SUCCEEDS(cudaProfilerStop());
}
