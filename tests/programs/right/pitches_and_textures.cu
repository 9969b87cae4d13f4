#include <numeric>
#include <vector>

#include "expect.hpp"

namespace {

constexpr int width = 5;
constexpr int height = 4;
constexpr int depth = 3;
constexpr std::size_t row_bytes = width * sizeof(float);

__global__ void sample(cudaPitchedPtr box, cudaTextureObject_t plane, cudaTextureObject_t volume,
                       float* out) {
  out[0] = reinterpret_cast<float*>(static_cast<char*>(box.ptr) + (2 * height + 1) * box.pitch)[3];
  out[1] = tex2D<float>(plane, 2.5F, 1.5F);
  out[2] = tex2D<float>(plane, 1.75F, 2.0F);
  out[3] = tex2D<float>(plane, -3.0F, 9.0F);
  out[4] = tex3D<float>(volume, 1.3F, 0.3F, 0.5F);
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, const cudaTextureDesc& reading) {
  cudaTextureObject_t texture = 0;
  SUCCEEDS(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
  return texture;
}

}  // namespace

int main() {
  std::vector<float> values(std::size_t{width} * height * depth);
  std::iota(values.begin(), values.end(), 0.0F);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaPitchedPtr source = make_cudaPitchedPtr(values.data(), row_bytes, width, height);

  cudaMemcpy3DParms to_box{
      .srcPtr = source, .extent = {row_bytes, height, depth}, .kind = cudaMemcpyHostToDevice};
  SUCCEEDS(cudaMalloc3D(&to_box.dstPtr, to_box.extent));
  SUCCEEDS(cudaMemcpy3D(&to_box));

  cudaResourceDesc plane{.resType = cudaResourceTypePitch2D};
  auto& rows = plane.res.pitch2D = {nullptr, format, width, height, 0};
  SUCCEEDS(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, row_bytes, height));
  SUCCEEDS(cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, values.data(), row_bytes, row_bytes, height,
                        cudaMemcpyHostToDevice));

  cudaMemcpy3DParms to_array{
      .srcPtr = source, .extent = {width, height, depth}, .kind = cudaMemcpyHostToDevice};
  SUCCEEDS(cudaMalloc3DArray(&to_array.dstArray, &format, to_array.extent));
  SUCCEEDS(cudaMemcpy3D(&to_array));
  const cudaResourceDesc volume{.resType = cudaResourceTypeArray, .res = {{to_array.dstArray}}};

  auto* out = managed<float>(5);
  sample<<<1, 1>>>(to_box.dstPtr,
                   texture_of(plane, {.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp},
                                      .filterMode = cudaFilterModeLinear}),
                   texture_of(volume, {.normalizedCoords = 1}), out);
  finish();
  EXPECT(out[0] == 48);
  EXPECT(out[1] == 7);
  EXPECT(out[2] == 8.75F);  // between four texels
  EXPECT(out[3] == 15);     // clamped
  EXPECT(out[4] == 26);     // wrapped round
}
