#include "common/cuda/device_buffer.hpp"
#include "tests/traffic/patterns.hpp"

namespace {

template <typename T>
__global__ void strided(const T* in, T* out, int stride, int offset) {
  out[threadIdx.x] = in[threadIdx.x * stride + offset];
}

// The source reads each member apart, and the machine reads all four at once.
__global__ void by_reference(const float4* in, float* out) {
  const float4& quad = in[threadIdx.x];
  out[threadIdx.x] = quad.x + quad.y + quad.z + quad.w;
}

// Writes a row of a tile, and a column, and reads the row back.
template <typename T, int width>
__global__ void through_tile(const T* in, T* out) {
  __shared__ T tile[33][width];
  tile[32][threadIdx.x] = tile[threadIdx.x][0] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x][0] + tile[32][31 - threadIdx.x];
}

// Writes and reads rows of `columns` values, which are `pitch` apart. Each `sharing` neighbouring
// lanes read the same value.
template <typename T>
__global__ void through_rows(const T* in, T* out, int columns, int pitch, int sharing) {
  __shared__ T tile[64];
  const auto place = [&](unsigned i) { return i / columns * pitch + i % columns; };
  tile[place(threadIdx.x)] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[place(threadIdx.x / sharing)];
}

}  // namespace

void run_pattern(int number) {
  const workbook::DeviceBuffer<float> memory(2048);
  CUDA_CHECK(cudaMemset(memory.data(), 0, memory.bytes()));
  float* in = memory.data();
  float* out = in + 1024;
  auto* in4 = reinterpret_cast<float4*>(in);
  switch (number) {
    case 0:
      strided<<<1, 32>>>(in, out, 1, 0);
      break;
    case 1:
      strided<<<1, 32>>>(in, out, 1, 1);
      break;
    case 2:
      strided<<<1, 32>>>(in, out, 32, 0);
      break;
    case 3:
      strided<<<1, 32>>>(in4, in4 + 256, 1, 0);
      break;
    case 4:
      by_reference<<<1, 32>>>(in4, out);
      break;
    case 5:
      through_tile<float, 32><<<1, 32>>>(in, out);
      break;
    case 6:
      through_tile<float, 33><<<1, 32>>>(in, out);
      break;
    case 7:
      through_rows<<<1, 32>>>(in4, in4 + 256, 4, 5, 1);
      break;
    case 8:
      through_rows<<<1, 32>>>(in4, in4 + 256, 8, 9, 1);
      break;
    case 9:
      through_rows<<<1, 32>>>(in4, in4 + 256, 8, 9, 2);
      break;
    case 10:
      through_rows<<<1, 32>>>(reinterpret_cast<double*>(in), reinterpret_cast<double*>(out), 4, 6,
                              1);
      break;
    default:
      through_tile<double, 34>
          <<<1, 32>>>(reinterpret_cast<double*>(in), reinterpret_cast<double*>(out));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
