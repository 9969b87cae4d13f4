// The runtime's functions that copy to and from arrays.
#include "common/simulator/api/arrays.hpp"

using namespace sim;
using std::size_t;

namespace {

// The older copies run on from the end of one row to the start of the next.
Copy with_flat_array(Copy copy, Pitched Copy::* side, cudaArray_const_t array, size_t byte,
                     size_t row) {
  const Image& image = array_of(array).image;
  require_device_side(copy, side);
  refuse_if(byte >= image.pitch || row >= image.sides[1], "it starts outside the array");
  copy.*side = {as_pointer(image.row(row, 0) + byte)};
  return copy;
}

cudaError_t copy_bytes(const Copy& request, Pitched Copy::* side, cudaArray_const_t array,
                       size_t byte, size_t row, OptionalStream stream = {}) {
  return api(request.function,
             [&] { driver().submit(stream, with_flat_array(request, side, array, byte, row)); });
}

cudaError_t copy_rows(const Copy& request, Pitched Copy::* side, cudaArray_const_t array,
                      size_t byte, size_t row, OptionalStream stream = {}) {
  return api(request.function,
             [&] { driver().submit(stream, with_array(request, side, array, {byte, row, 0})); });
}

}  // namespace

void sim::require_device_side(const Copy& copy, Pitched Copy::* side) {
  const cudaMemcpyKind with_host =
      side == &Copy::target ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  if (copy.kind == with_host || copy.kind == cudaMemcpyDeviceToDevice ||
      copy.kind == cudaMemcpyDefault)
    return;
  throw ApiError{cudaErrorInvalidMemcpyDirection,
                 std::string("its ") + (side == &Copy::target ? "target" : "source") +
                     " is on the device, and its cudaMemcpyKind does not say so",
                 Code::copy_direction};
}

Copy sim::with_array(Copy copy, Pitched Copy::* side, cudaArray_const_t array, cudaPos at) {
  const Image& image = array_of(array).image;
  require_device_side(copy, side);
  const auto fits = [](size_t start, size_t count, size_t most) {
    return count <= most && start <= most - count;
  };
  refuse_if(!fits(at.x, copy.box.width, image.pitch) ||
                !fits(at.y, copy.box.height, image.sides[1]) ||
                !fits(at.z, copy.box.depth, image.sides[2]),
            "it goes past a side of the array");
  copy.*
      side = {as_pointer(image.row(at.y, at.z) + at.x), image.pitch, image.pitch * image.sides[1]};
  return copy;
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                              size_t bytes, cudaMemcpyKind kind) {
  return copy_bytes({__func__, {}, {source}, {bytes}, kind}, &Copy::target, array, byte, row);
}

cudaError_t cudaMemcpyFromArray(void* target, cudaArray_const_t array, size_t byte, size_t row,
                                size_t bytes, cudaMemcpyKind kind) {
  return copy_bytes({__func__, {target}, {}, {bytes}, kind}, &Copy::source, array, byte, row);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows({__func__, {}, {source, pitch}, {width, height}, kind}, &Copy::target, array,
                   byte, row);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t byte, size_t row, const void* source,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_rows({__func__, {}, {source, pitch}, {width, height}, kind}, &Copy::target, array,
                   byte, row, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t array, size_t byte,
                                  size_t row, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows({__func__, {target, pitch}, {}, {width, height}, kind}, &Copy::source, array,
                   byte, row);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* target, size_t pitch, cudaArray_const_t array,
                                       size_t byte, size_t row, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_rows({__func__, {target, pitch}, {}, {width, height}, kind}, &Copy::source, array,
                   byte, row, stream);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t array, size_t byte, size_t row, const void* source,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_bytes({__func__, {}, {source}, {bytes}, kind}, &Copy::target, array, byte, row,
                    stream);
}

cudaError_t cudaMemcpyFromArrayAsync(void* target, cudaArray_const_t array, size_t byte, size_t row,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_bytes({__func__, {target}, {}, {bytes}, kind}, &Copy::source, array, byte, row,
                    stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t target, size_t target_byte, size_t target_row,
                                   cudaArray_const_t source, size_t source_byte, size_t source_row,
                                   size_t bytes, cudaMemcpyKind kind) {
  Copy request{__func__, {}, {}, {bytes}, kind};
  return api(__func__, [&] {
    request = with_flat_array(request, &Copy::target, target, target_byte, target_row);
    driver().submit({}, with_flat_array(request, &Copy::source, source, source_byte, source_row));
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t target, size_t target_byte, size_t target_row,
                                     cudaArray_const_t source, size_t source_byte,
                                     size_t source_row, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  Copy request{__func__, {}, {}, {width, height}, kind};
  return api(__func__, [&] {
    request = with_array(request, &Copy::target, target, {target_byte, target_row, 0});
    driver().submit({}, with_array(request, &Copy::source, source, {source_byte, source_row, 0}));
  });
}
