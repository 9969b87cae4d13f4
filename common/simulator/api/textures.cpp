// The runtime's functions for arrays, texture objects and surface objects. An array is device
// memory whose rows follow one another.
#include <bit>

#include "common/simulator/api/api.hpp"

using namespace sim;
using std::size_t;

struct cudaArray {  // NOLINT(readability-identifier-naming): what a cudaArray_t points to
  Image image;
};

const Image& sim::image_in(cudaArray_const_t array) {
  driver().require(ObjectKind::array, array);
  return array->image;
}

namespace {

Image image_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) return image_in(resource.res.array.array);
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& memory = resource.res.pitch2D;
    return {address_of(memory.devPtr),
            memory.desc,
            {memory.width, memory.height, 1},
            memory.pitchInBytes};
  }
  if (resource.resType != cudaResourceTypeLinear) throw Unsupported{"mipmaps"};
  Image image{address_of(resource.res.linear.devPtr), resource.res.linear.desc};
  image.sides[0] = resource.res.linear.sizeInBytes / std::max(image.texel_bytes(), 1U);
  return image;
}

void check_format(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindFloat) throw Unsupported{"this format of texels"};
  const std::uint32_t bytes = Image{.format = format}.texel_bytes();
  if ((format.x == 8 || format.x == 16 || format.x == 32) && std::has_single_bit(bytes) &&
      bytes <= 16)
    return;
  throw ApiError{cudaErrorInvalidChannelDescriptor,
                 "a texel must have 1, 2 or 4 channels of 8, 16 or 32 bits"};
}

cudaError_t create_texture(const char* function, unsigned long long* object,
                           const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  return api(function, [&] {
    const Image image = image_of(resource);
    check_format(image.format);
    if (sampling.filterMode == cudaFilterModeLinear &&
        image.format.f != cudaChannelFormatKindFloat &&
        sampling.readMode == cudaReadModeElementType) {
      throw ApiError{cudaErrorInvalidFilterSetting, "integers cannot be filtered"};
    }
    *object = address_of(driver().create(Texture{image, sampling}));
  });
}

// The array takes the place of that side.
cudaError_t copy(Copy request, Pitched Copy::* side, cudaArray_const_t array, size_t byte,
                 size_t row, OptionalStream stream = {}) {
  return api(request.function, [&] {
    const Image& image = image_in(array);
    request.*side = {as_pointer(image.row(row, 0) + byte), image.pitch};
    driver().submit(stream, request);
  });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned /*flags*/) {
  Image image{
      0,
      *format,
      {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)}};
  image.pitch = extent.width * image.texel_bytes();
  void* memory = nullptr;
  cudaError_t error = api(__func__, [&] { check_format(*format); });
  if (error == cudaSuccess)
    error = cudaMalloc(&memory, image.pitch * image.sides[1] * image.sides[2]);
  if (error != cudaSuccess) return error;
  image.start = address_of(memory);
  *array = new cudaArray{image};  // never deleted, so a stale handle is recognised
  driver().create(CallersObject{ObjectKind::array, *array});
  return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  if (array == nullptr) return cudaSuccess;
  const cudaError_t error = destroy(__func__, ObjectKind::array, array);
  return error != cudaSuccess ? error : cudaFree(as_pointer(array->image.start));
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api(__func__, [&] { *format = image_in(array).format; });
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                              size_t bytes, cudaMemcpyKind kind) {
  return copy({__func__, {}, {source}, {bytes}, kind}, &Copy::target, array, byte, row);
}

cudaError_t cudaMemcpyFromArray(void* target, cudaArray_const_t array, size_t byte, size_t row,
                                size_t bytes, cudaMemcpyKind kind) {
  return copy({__func__, {target}, {}, {bytes}, kind}, &Copy::source, array, byte, row);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy({__func__, {}, {source, pitch}, {width, height}, kind}, &Copy::target, array, byte,
              row);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t byte, size_t row, const void* source,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy({__func__, {}, {source, pitch}, {width, height}, kind}, &Copy::target, array, byte,
              row, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t array, size_t byte,
                                  size_t row, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy({__func__, {target, pitch}, {}, {width, height}, kind}, &Copy::source, array, byte,
              row);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* target, size_t pitch, cudaArray_const_t array,
                                       size_t byte, size_t row, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copy({__func__, {target, pitch}, {}, {width, height}, kind}, &Copy::source, array, byte,
              row, stream);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t array, size_t byte, size_t row, const void* source,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy({__func__, {}, {source}, {bytes}, kind}, &Copy::target, array, byte, row, stream);
}

cudaError_t cudaMemcpyFromArrayAsync(void* target, cudaArray_const_t array, size_t byte, size_t row,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy({__func__, {target}, {}, {bytes}, kind}, &Copy::source, array, byte, row, stream);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  if (view != nullptr) driver().exit_unsupported("views of a texture's resource");
  return create_texture(__func__, object, *resource, *sampling);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return create_texture(__func__, object, *resource, {});
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return destroy(__func__, ObjectKind::texture, as_pointer(object));
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return destroy(__func__, ObjectKind::texture, as_pointer(object));
}
