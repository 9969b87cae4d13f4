// A Markov chain: today's probabilities of 32 kinds of weather, times a matrix,
// give tomorrow's. One graph is replayed for every day, and it adds a row to
// the history each time.
#include <cmath>
#include <cstdio>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/stream.hpp"
#include "common/cuda/warp.hpp"

using namespace workbook;

constexpr int kinds = warp_size;
constexpr int days = 6;

// A warp takes a row of the matrix. The kernel reads the day from device
// memory, because a graph would keep an argument's first value for ever.
__global__ void forecast(const float* matrix, const float* climate,
                         const int* day, float* history) {
  const int row = blockIdx.x;
  const float* today = history + *day * kinds;
  const float sum =
      warp_sum(matrix[row * kinds + threadIdx.x] * today[threadIdx.x]);
  // The step after the product is fused into it, which saves a launch.
  if (threadIdx.x == 0) {
    history[(*day + 1) * kinds + row] = 0.9f * sum + 0.1f * climate[row];
  }
}

void upload(void* to, const void* from, std::size_t bytes,
            cudaStream_t stream) {
  CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream));
}

int main() try {
  // Each kind of weather turns into the next. Day 0 is certain to be kind 0.
  float host_matrix[kinds][kinds] = {};
  float host_climate[kinds];
  float host_history[days + 1][kinds] = {{1}};
  for (int i = 0; i < kinds; ++i) {
    host_matrix[(i + 1) % kinds][i] = 1;
    host_climate[i] = 1.0f / kinds;
  }
  const Stream stream;
  const DeviceBuffer<float> matrix(kinds * kinds);
  const DeviceBuffer<float> climate(kinds);
  const DeviceBuffer<float> history((days + 1) * kinds);
  const DeviceBuffer<int> day(1);
  upload(matrix.data(), host_matrix, matrix.bytes(), stream);
  upload(climate.data(), host_climate, climate.bytes(), stream);
  upload(history.data(), host_history, history.bytes(), stream);

  Handle<cudaGraph_t, cudaGraphDestroy> graph;
  Handle<cudaGraphExec_t, cudaGraphExecDestroy> step;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  forecast<<<kinds, warp_size, 0, stream>>>(matrix.data(), climate.data(),
                                            day.data(), history.data());
  CUDA_CHECK(cudaStreamEndCapture(stream, graph.address()));
  CUDA_CHECK(cudaGraphInstantiate(step.address(), graph));
  for (int today = 0; today < days; ++today) {
    upload(day.data(), &today, sizeof today, stream);
    CUDA_CHECK(cudaGraphLaunch(step, stream));
  }

  CUDA_CHECK(cudaMemcpyAsync(host_history, history.data(), history.bytes(),
                             cudaMemcpyDeviceToHost, stream));
  stream.synchronize();
  const float found = host_history[days][days];
  const double kept = std::pow(0.9, days);
  std::printf("kind %d has a probability of %.3f on day %d\n", days, found,
              days);
  return std::abs(found - (kept + (1 - kept) / kinds)) < 1e-5 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
