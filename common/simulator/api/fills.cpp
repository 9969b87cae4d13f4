// The runtime's functions that set memory.
#include "common/simulator/api/api.hpp"

using namespace sim;
using std::size_t;

namespace {

cudaError_t fill(const char* function, const Pitched& target, unsigned value, const Box& box,
                 OptionalStream stream = {}) {
  return api(function, [&] {
    if (box.bytes() == 0) return;
    refuse_if(box.height * box.depth > 1 && box.width > target.row_pitch,
              "a row is wider than the pitch");
    refuse_if(box.depth > 1 && box.height * target.row_pitch > target.slice_pitch,
              "it has more rows than a slice has");
    driver().submit(stream, Fill{function, target, box, value});
  });
}

}  // namespace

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
