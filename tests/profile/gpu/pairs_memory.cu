// Pairs of a kernel and its improved version, where the change is in how memory is used.
#include <cuda_fp16.h>

#include "checked_trials.cuh"

namespace {

// What one instruction loads or stores.
template <typename T, int count>
struct alignas(sizeof(T) * count) Vector {
  T at[count];
};

template <int width>
__global__ void brighten(const unsigned char* in, unsigned char* out, int count) {
  using Pixels = Vector<unsigned char, width>;
  for (int i = thread_x(); i < count / width; i += threads_in_grid()) {
    Pixels pixels = reinterpret_cast<const Pixels*>(in)[i];
    for (unsigned char& pixel : pixels.at) pixel = min(pixel + 40, 255);
    reinterpret_cast<Pixels*>(out)[i] = pixels;
  }
}

// A block per row.
template <int width>
__global__ void scale_rows(const __half* in, const float* factors, __half* out, int columns) {
  using Halves = Vector<__half, width>;
  const int first = blockIdx.x * (columns / width);
  const float factor = factors[blockIdx.x];
  for (int i = threadIdx.x; i < columns / width; i += blockDim.x) {
    Halves halves = reinterpret_cast<const Halves*>(in)[first + i];
    for (__half& value : halves.at) value = __half2float(value) * factor;
    reinterpret_cast<Halves*>(out)[first + i] = halves;
  }
}

template <bool is_coalesced>
__global__ void halve_image(const float* in, float* out, int side) {
  const int x = is_coalesced ? thread_x() : thread_y();
  const int y = is_coalesced ? thread_y() : thread_x();
  const float* corner = in + 2 * y * side + 2 * x;
  out[y * (side / 2) + x] = (corner[0] + corner[1] + corner[side] + corner[side + 1]) / 4;
}

// A thread per point of 32 coordinates. Either the points or the coordinates are neighbours.
__global__ void lengths(const float* points, float* out, int point_stride, int coordinate_stride) {
  float squares = 0;
  for (int d = 0; d < 32; ++d) {
    const float x = points[thread_x() * point_stride + d * coordinate_stride];
    squares += x * x;
  }
  out[thread_x()] = sqrtf(squares);
}

template <int padding>
__global__ void transpose(const float* in, float* out, int side) {
  __shared__ float tile[32][32 + padding];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int i = 0; i < 32; i += 8)
    tile[threadIdx.y + i][threadIdx.x] = in[(top + threadIdx.y + i) * side + left + threadIdx.x];
  __syncthreads();  // the tile is complete
  for (int i = 0; i < 32; i += 8)
    out[(left + threadIdx.y + i) * side + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y + i];
}

// A thread per series of 32 samples. Shared memory keeps the loads and the stores coalesced.
template <int padding>
__global__ void smooth_series(const float* in, float* out) {
  __shared__ float series[128][32 + padding];
  const int first = blockIdx.x * 128 * 32;
  for (int i = threadIdx.x; i < 128 * 32; i += 128) series[i / 32][i % 32] = in[first + i];
  __syncthreads();  // every series is complete
  float mean = 0;
  for (int t = 0; t < 32; ++t) series[threadIdx.x][t] = mean += (series[threadIdx.x][t] - mean) / 4;
  __syncthreads();  // every series is smoothed
  for (int i = threadIdx.x; i < 128 * 32; i += 128) out[first + i] = series[i / 32][i % 32];
}

__constant__ float constant_palette[256];

template <bool is_shared>
__global__ void apply_palette(const uchar4* codes, const float* palette, float4* out) {
  __shared__ float shared_palette[256];
  if constexpr (is_shared) {
    shared_palette[threadIdx.x] = palette[threadIdx.x];
    __syncthreads();  // the palette is complete
  }
  const float* table = is_shared ? shared_palette : constant_palette;
  const uchar4 code = codes[thread_x()];
  out[thread_x()] = {table[code.x], table[code.y], table[code.z], table[code.w]};
}

// The eighth largest value of each column. Only unrolled loops let `best` stay in registers.
template <int unrolling>
__global__ void eighth_largest(const float* in, float* out, int rows) {
  float best[8] = {};
  for (int row = 0; row < rows; ++row) {
    float x = in[row * threads_in_grid() + thread_x()];
#pragma unroll unrolling
    for (int i = 0; i < 8; ++i) {
      const float smaller = fminf(x, best[i]);
      best[i] = fmaxf(x, best[i]);
      x = smaller;
    }
  }
  out[thread_x()] = best[7];
}

__device__ float4 add(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
__device__ float4 clip(float4 a) {
  return {fminf(a.x, 1), fminf(a.y, 1), fminf(a.z, 1), fminf(a.w, 1)};
}

__global__ void add_bias(const float4* in, const float4* bias, float4* out) {
  out[thread_x()] = add(in[thread_x()], bias[threadIdx.x]);
}

__global__ void clip_all(const float4* in, float4* out) { out[thread_x()] = clip(in[thread_x()]); }

__global__ void add_bias_and_clip(const float4* in, const float4* bias, float4* out) {
  out[thread_x()] = clip(add(in[thread_x()], bias[threadIdx.x]));
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  float* a = trial.a;
  float* b = trial.b;
  float* out = trial.out;
  const int side = trial.size(8192, 256);
  const int count = side * side;
  auto* bytes = as<unsigned char>(trial.keys);
  auto* bytes_out = as<unsigned char>(out);
  const auto half_buffer = random_array<__half>(count / 2, 1, 1);
  const __half* halves = half_buffer.data();
  __half* halves_out = as<__half>(out);
  CUDA_CHECK(cudaMemcpyToSymbol(constant_palette, b, sizeof constant_palette, 0,
                                cudaMemcpyDeviceToDevice));

  // clang-format off
  trial.pair("brighten", "wide loads",
             [=] { brighten<1><<<side / 4, 256>>>(bytes, bytes_out, count); },
             [=] { brighten<16><<<side / 4, 256>>>(bytes, bytes_out, count); },
             count, [=] __device__(int i) { return bytes_out[i] == min(bytes[i] + 40, 255); });
  trial.pair("scale rows of halves", "wide loads",
             [=] { scale_rows<1><<<side / 2, 256>>>(halves, b, halves_out, side); },
             [=] { scale_rows<8><<<side / 2, 256>>>(halves, b, halves_out, side); },
             count / 2, [=] __device__(int i) { return is_near(__half2float(halves_out[i]), __half2float(halves[i]) * b[i / side], 1e-3); });
  trial.pair("halve an image", "coalescing",
             [=] { halve_image<false><<<dim3(side / 64, side / 16), dim3(32, 8)>>>(a, out, side); },
             [=] { halve_image<true><<<dim3(side / 64, side / 16), dim3(32, 8)>>>(a, out, side); },
             count / 4, [=] __device__(int i) {
               const float* corner = a + i / (side / 2) * 2 * side + i % (side / 2) * 2;
               return is_near(4 * out[i], corner[0] + corner[1] + corner[side] + corner[side + 1]);
             });
  for (const bool is_after : {false, true}) {
    const int point = is_after ? 1 : 32, coordinate = is_after ? count / 32 : 1;
    trial(std::string("lengths of points,coalescing,") + (is_after ? "after" : "before"),
          [=] { lengths<<<count / 32 / 256, 256>>>(a, out, point, coordinate); },
          count / 32, [=] __device__(int i) {
            double length = 0;
            for (int d = 0; d < 32; ++d) length = hypot(length, static_cast<double>(a[i * point + d * coordinate]));
            return is_near(out[i], length);
          });
  }
  trial.pair("transpose", "padding",
             [=] { transpose<0><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(a, out, side); },
             [=] { transpose<1><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(a, out, side); },
             count, [=] __device__(int i) { return out[i] == a[i % side * side + i / side]; });
  trial.pair("smooth series", "padding",
             [=] { smooth_series<0><<<count / 4096, 128>>>(a, out); },
             [=] { smooth_series<1><<<count / 4096, 128>>>(a, out); },
             count, [=] __device__(int i) { return is_near(out[i], (i % 32 > 0 ? out[i - 1] : 0) * 0.75 + a[i] * 0.25); });
  trial.pair("palette", "shared in place of constant memory",
             [=] { apply_palette<false><<<count / 2048, 256>>>(as<uchar4>(bytes), b, as<float4>(out)); },
             [=] { apply_palette<true><<<count / 2048, 256>>>(as<uchar4>(bytes), b, as<float4>(out)); },
             count / 2, [=] __device__(int i) { return out[i] == b[bytes[i]]; });
  trial.pair("eighth largest", "registers in place of local memory",
             [=] { eighth_largest<1><<<count / 128 / 256, 256>>>(a, out, 128); },
             [=] { eighth_largest<8><<<count / 128 / 256, 256>>>(a, out, 128); },
             count / 128, [=] __device__(int i) {
               int above = 0, equal = 0;
               for (int k = i; k < count; k += count / 128) {
                 above += a[k] > out[i];
                 equal += a[k] == out[i];
               }
               return above < 8 && above + equal >= 8;
             });
  float* biased = as<float>(trial.keys);  // the keys are not needed again
  const auto is_clipped = [=] __device__(int i) { return out[i] == fminf(a[i] + b[i % 1024], 1); };
  trial("bias and clip,fusion,before", [=] { add_bias<<<count / 1024, 256>>>(as<float4>(a), as<float4>(b), as<float4>(biased)); },
        count, [=] __device__(int i) { return biased[i] == a[i] + b[i % 1024]; });
  trial("bias and clip,fusion,before", [=] { clip_all<<<count / 1024, 256>>>(as<float4>(biased), as<float4>(out)); }, count, is_clipped);
  trial("bias and clip,fusion,after", [=] { add_bias_and_clip<<<count / 1024, 256>>>(as<float4>(a), as<float4>(b), as<float4>(out)); }, count, is_clipped);
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
