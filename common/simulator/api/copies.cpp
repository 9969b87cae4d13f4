// The runtime's functions that copy and set memory.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

using std::size_t;

cudaError_t copy(const Copy& request, OptionalStream stream = {}) {
  return submit(request.function, stream, request);
}

cudaError_t fill(const char* function, const Pitched& target, unsigned value, const Box& box,
                 OptionalStream stream = {}) {
  return submit(function, stream, Fill{function, target, box, value});
}

// The variable takes the place of that side's start.
cudaError_t copy_with_symbol(Copy request, Pitched Copy::* side, size_t offset,
                             OptionalStream stream = {}) {
  return api(request.function, [&] {
    (request.*side).start = as_pointer(driver().variable((request.*side).start).start + offset);
    driver().submit(stream, request);
  });
}

}  // namespace

Copy sim::copy_of(const char* function, const cudaMemcpy3DParms& parameters) {
  // Where there is an array, widths count its texels.
  cudaExtent extent = parameters.extent;
  const auto side = [&](cudaArray_t array, cudaPitchedPtr memory, cudaPos at) -> Pitched {
    if (array != nullptr) {
      const Image& image = image_in(array);
      memory = {as_pointer(image.start), image.pitch, image.sides[0], image.sides[1]};
      at.x *= image.texel_bytes();
      extent.width = parameters.extent.width * image.texel_bytes();
    }
    return {static_cast<char*>(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x,
            memory.pitch, memory.pitch * memory.ysize};
  };
  return {function,
          side(parameters.dstArray, parameters.dstPtr, parameters.dstPos),
          side(parameters.srcArray, parameters.srcPtr, parameters.srcPos),
          {extent.width, extent.height, extent.depth},
          parameters.kind};
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return copy({__func__, {target}, {source}, {bytes}, kind});
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy({__func__, {target}, {source}, {bytes}, kind}, stream);
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy({__func__, {target, target_pitch}, {source, source_pitch}, {width, height}, kind});
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy({__func__, {target, target_pitch}, {source, source_pitch}, {width, height}, kind},
              stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return api(__func__, [&] { driver().submit({}, copy_of("cudaMemcpy3D", *parameters)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return api(__func__, [&] { driver().submit(stream, copy_of("cudaMemcpy3DAsync", *parameters)); });
}

cudaError_t cudaMemset(void* target, int value, size_t bytes) {
  return fill(__func__, {target}, value, {bytes});
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes, cudaStream_t stream) {
  return fill(__func__, {target}, value, {bytes}, stream);
}

cudaError_t cudaMemset2D(void* target, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {target, pitch}, value, {width, height});
}

cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(__func__, {target, pitch}, value, {width, height}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr target, int value, cudaExtent extent) {
  return fill(__func__, {target.ptr, target.pitch, target.pitch * target.ysize}, value,
              {extent.width, extent.height, extent.depth});
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr target, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(__func__, {target.ptr, target.pitch, target.pitch * target.ysize}, value,
              {extent.width, extent.height, extent.depth}, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_with_symbol({__func__, {symbol}, {source}, {bytes}, kind}, &Copy::target, offset);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_with_symbol({__func__, {symbol}, {source}, {bytes}, kind}, &Copy::target, offset,
                          stream);
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_with_symbol({__func__, {target}, {symbol}, {bytes}, kind}, &Copy::source, offset);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_with_symbol({__func__, {target}, {symbol}, {bytes}, kind}, &Copy::source, offset,
                          stream);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return api(__func__, [&] { *address = as_pointer(driver().variable(symbol).start); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api(__func__, [&] { *bytes = driver().variable(symbol).bytes(); });
}
