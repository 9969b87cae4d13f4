// CUDA arrays, the copies to and from them, and texture and surface objects.
#include "tests/runtime/questions/setup.hpp"

namespace questions::arrays {

constexpr cudaChannelFormatDesc one_int{32, 0, 0, 0, cudaChannelFormatKindSigned};
constexpr size_t row = 4 * sizeof(int);

// Four rows of four ints.
cudaArray_t new_array(int first = 0, unsigned flags = cudaArrayDefault) {
  cudaArray_t array = result_of(cudaMallocArray, &one_int, 4, 4, flags);
  require(cudaMemcpy2DToArray(array, 0, 0, pageable(first), row, row, 4, to_device));
  require(cudaDeviceSynchronize());
  return array;
}

Answer texels(cudaArray_t array, int count) {
  int* found = pageable();
  require(cudaDeviceSynchronize());
  require(cudaMemcpy2DFromArray(found, row, array, 0, 0, row, 4, to_host));
  return contents(found, count);
}

cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent extent = {4, 4, 0},
                     unsigned flags = 0) {
  return cudaMalloc3DArray(unused<cudaArray_t>(), &format, extent, flags);
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

cudaResourceDesc pitched_resource(int* start, size_t pitch) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {start, one_int, 4, 2, pitch};
  return resource;
}

cudaError_t create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling = {}) {
  return cudaCreateTextureObject(unused<cudaTextureObject_t>(), &resource, &sampling, nullptr);
}

Answer fetch_outside(cudaTextureAddressMode mode, bool is_normalised) {
  const cudaResourceDesc resource = resource_of(new_array(10));
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = mode;
  sampling.normalizedCoords = is_normalised ? 1 : 0;
  const auto texture = result_of(cudaCreateTextureObject, &resource, &sampling, nullptr);
  int* out = on_device();
  require(launch(texture_kernel, nullptr, out, texture, is_normalised ? 1.375F : 5.5F, 0.0F));
  return contents(out);
}

QUESTION(without_width) {
  return {allocate(one_int, {0, 4, 0}), cudaMallocArray(unused<cudaArray_t>(), &one_int, 0)};
}

QUESTION(depth_without_height) {
  return {allocate(one_int, {4, 0, 4}), allocate(one_int, {4, 0, 4}, cudaArrayLayered)};
}

QUESTION(too_wide) { return allocate(one_int, {1 << 20, 2, 0}); }

QUESTION(three_channels) { return allocate({32, 32, 32, 0, cudaChannelFormatKindFloat}); }

QUESTION(invalid_channels) {
  return {allocate({32, 16, 0, 0, cudaChannelFormatKindSigned}),
          allocate({8, 0, 0, 0, cudaChannelFormatKindFloat}),
          allocate({64, 0, 0, 0, cudaChannelFormatKindFloat})};
}

QUESTION(invalid_flags) { return allocate(one_int, {4, 4, 0}, bad_flags); }

QUESTION(cubemap) {
  return {allocate(one_int, {4, 4, 6}, cudaArrayCubemap),
          allocate(one_int, {4, 4, 5}, cudaArrayCubemap)};
}

QUESTION(information) {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  return {cudaArrayGetInfo(&format, &extent, &flags, new_array(0, cudaArraySurfaceLoadStore)),
          format.x,
          extent.width,
          extent.height,
          extent.depth,
          flags};
}

QUESTION(channels) {
  const auto format = result_of(cudaGetChannelDesc, new_array());
  return {format.x, format.y, format.f,
          cudaGetChannelDesc(unused<cudaChannelFormatDesc>(), nullptr)};
}

QUESTION(mipmap_levels) {
  const auto mipmap = result_of(cudaMallocMipmappedArray, &one_int, {8, 8, 0}, 2, 0);
  return {cudaGetMipmappedArrayLevel(unused<cudaArray_t>(), mipmap, 1),
          cudaGetMipmappedArrayLevel(unused<cudaArray_t>(), mipmap, 2),
          cudaFreeMipmappedArray(mipmap)};
}

QUESTION(copy_in_async) {
  cudaArray_t array = new_array();
  return {cudaMemcpy2DToArrayAsync(array, 4, 1, pinned(70), 8, 8, 1, to_device, new_stream()),
          texels(array, 8)};
}

QUESTION(copy_out_async) {
  int* found = pinned();
  return {cudaMemcpy2DFromArrayAsync(found, 8, new_array(70), 4, 1, 8, 2, to_host, new_stream()),
          contents(found, 5)};
}

QUESTION(copy_between) {
  cudaArray_t array = new_array();
  return {cudaMemcpy2DArrayToArray(array, 4, 0, new_array(70), 0, 1, 8, 2), texels(array, 8)};
}

QUESTION(copy_past_the_side) {
  return {cudaMemcpy2DToArray(new_array(), 4, 0, pageable(), row, row, 1, to_device),
          cudaMemcpy2DFromArray(pageable(), row, new_array(), 0, 3, row, 2, to_host)};
}

QUESTION(copy_part_of_a_texel) {
  return {cudaMemcpy2DToArray(new_array(), 0, 0, pageable(), row, 3, 1, to_device),
          cudaMemcpy2DToArray(new_array(), 1, 0, pageable(), row, 4, 1, to_device)};
}

QUESTION(copy_wider_than_pitch) {
  return cudaMemcpy2DToArray(new_array(), 0, 0, pageable(), 4, row, 2, to_device);
}

QUESTION(copy_in_wrong_direction) {
  return {cudaMemcpy2DToArray(new_array(), 0, 0, pageable(), row, row, 1, to_host),
          cudaMemcpy2DFromArray(pageable(), row, new_array(), 0, 0, row, 1, to_device)};
}

QUESTION(copy_to_null_array) {
  return cudaMemcpy2DToArray(nullptr, 0, 0, pageable(), row, row, 1, to_device);
}

QUESTION(box_counts_texels) {
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {pinned(70), row, 4, 4};
  copy.dstArray = new_array();
  copy.dstPos = {1, 0, 0};
  copy.extent = {2, 2, 1};
  copy.kind = to_device;
  return {cudaMemcpy3DAsync(&copy, new_stream()), texels(copy.dstArray, 8)};
}

QUESTION(box_with_array_and_pointer) {
  cudaMemcpy3DParms copy{};
  copy.srcPtr = copy.dstPtr = {on_device(), row, 4, 4};
  copy.dstArray = new_array();
  copy.extent = {1, 1, 1};
  copy.kind = within_device;
  return cudaMemcpy3D(&copy);
}

// These copies are deprecated, but older programs use them.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
QUESTION(linear_copy_in_async) {
  cudaArray_t array = new_array();
  return {cudaMemcpyToArrayAsync(array, 8, 0, pinned(70), row, to_device, new_stream()),
          texels(array, 8)};
}

QUESTION(linear_copy_out_async) {
  int* found = pinned();
  return {cudaMemcpyFromArrayAsync(found, new_array(70), 8, 0, row, to_host, new_stream()),
          contents(found, 5)};
}

QUESTION(linear_copy_between) {
  cudaArray_t array = new_array();
  return {cudaMemcpyArrayToArray(array, 0, 0, new_array(70), 0, 1, row), texels(array, 5)};
}

QUESTION(linear_copy_past_the_end) {
  return cudaMemcpyToArray(new_array(), 0, 3, pageable(), 2 * row, to_device);
}

#pragma GCC diagnostic pop

QUESTION(copy_out_to_pinned_waits) {
  cudaArray_t array = new_array();
  int* found = pinned();
  return waits(
      [=] { return cudaMemcpy2DFromArrayAsync(found, row, array, 0, 0, row, 4, to_host); });
}

QUESTION(copy_out_to_pageable_waits) {
  cudaArray_t array = new_array();
  return waits(
      [=] { return cudaMemcpy2DFromArrayAsync(pageable(), row, array, 0, 0, row, 4, to_host); });
}

QUESTION(free_waits) {
  cudaArray_t array = new_array();
  return waits_for(new_stream(), [=] { return cudaFreeArray(array); });
}

QUESTION(copy_in_capture) {
  cudaArray_t array = new_array();
  int* source = pinned();
  return in_capture([=](cudaStream_t stream) {
    return cudaMemcpy2DToArrayAsync(array, 0, 0, source, row, row, 4, to_device, stream);
  });
}

QUESTION(texture_of_null_array) { return create_texture(resource_of(nullptr)); }

QUESTION(texture_filters_integers) {
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  return create_texture(resource_of(new_array()), sampling);
}

QUESTION(texture_normalises_wide_integers) {
  cudaTextureDesc sampling{};
  sampling.readMode = cudaReadModeNormalizedFloat;
  return create_texture(resource_of(new_array()), sampling);
}

QUESTION(texture_alignment) {
  return {create_texture(pitched_resource(on_device(), 32)),
          create_texture(pitched_resource(on_device(), 20)),
          create_texture(pitched_resource(on_device() + 1, 32))};
}

QUESTION(texture_describes_itself) {
  const cudaResourceDesc resource = resource_of(new_array());
  const auto texture =
      result_of(cudaCreateTextureObject, &resource, unused<cudaTextureDesc>(), nullptr);
  return {result_of(cudaGetTextureObjectResourceDesc, texture).res.array.array ==
              resource.res.array.array,
          result_of(cudaGetTextureObjectTextureDesc, texture).filterMode};
}

QUESTION(texture_address_modes) {
  return {fetch_outside(cudaAddressModeWrap, true), fetch_outside(cudaAddressModeMirror, true),
          fetch_outside(cudaAddressModeBorder, false), fetch_outside(cudaAddressModeWrap, false)};
}

QUESTION(destroy_null_objects) {
  return {cudaDestroyTextureObject(0), cudaDestroySurfaceObject(0)};
}

QUESTION(surface_of_pitched_memory) {
  const cudaResourceDesc resource = pitched_resource(on_device(), 32);
  return cudaCreateSurfaceObject(unused<cudaSurfaceObject_t>(), &resource);
}

}  // namespace questions::arrays
