// Kernels whose profiles give the lessons their pictures.
#include <cstdio>

#include "common/cuda/device_buffer.hpp"

namespace {

__global__ void read_in_chunks(const float* in, float* out, int chunk) {
  out[threadIdx.x] = in[threadIdx.x * chunk];
}

__global__ void read_a_column(float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  out[32 * threadIdx.y + threadIdx.x] = tile[threadIdx.x][0];
}

__global__ void clear(float* out) { out[threadIdx.x] = 0; }

}  // namespace

int main() try {
  const workbook::DeviceBuffer<float> in(3200);
  const workbook::DeviceBuffer<float> out(1024);
  CUDA_CHECK(cudaMemset(in.data(), 0, 3200 * sizeof(float)));
  read_in_chunks<<<1, 32>>>(in.data(), out.data(), 100);
  read_a_column<<<1, dim3(32, 32)>>>(out.data());
  for (const int block_size : {32, 768}) clear<<<1, block_size>>>(out.data());
  CUDA_CHECK(cudaDeviceSynchronize());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
