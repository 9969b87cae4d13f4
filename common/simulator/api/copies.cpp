// The runtime's functions that copy memory.
#include "common/simulator/api/arrays.hpp"

using namespace sim;

namespace {

using std::size_t;

cudaError_t copy(const Copy& request, OptionalStream stream = {}) {
  return submit(request.function, stream, request);
}

cudaError_t copy_with_pitches(const Copy& request, OptionalStream stream = {}) {
  return api(request.function, [&] {
    refuse_if(request.box.height == 1 &&
                  request.box.width > std::min(request.target.row_pitch, request.source.row_pitch),
              "the row is wider than the pitch");
    driver().submit(stream, request);
  });
}

cudaError_t copy_with_symbol(const Copy& request, Pitched Copy::* side, size_t offset,
                             OptionalStream stream = {}) {
  return api(request.function, [&] {
    if (request.box.bytes() != 0) driver().submit(stream, with_symbol(request, side, offset));
  });
}

Pitched side_of_box(const cudaPitchedPtr& memory, const cudaPos& at, const Box& box) {
  if (box.bytes() != 0 && box.height * box.depth > 1) {
    refuse_if(box.width > memory.pitch, "a row is wider than the pitch",
              cudaErrorInvalidPitchValue);
    refuse_if(at.x + box.width > memory.pitch, "a row goes past the pitch");
    refuse_if(box.depth > 1 && at.y + box.height > memory.ysize,
              "it has more rows than a slice has", cudaErrorInvalidPitchValue);
  }
  return {static_cast<char*>(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x,
          memory.pitch, memory.pitch * memory.ysize};
}

}  // namespace

Copy sim::with_symbol(Copy copy, Pitched Copy::* side, size_t offset) {
  const AddressRange variable = driver().variable((copy.*side).start);
  refuse_if(offset > variable.bytes(), "its offset is past the end of the variable");
  require_device_side(copy, side);
  (copy.*side).start = as_pointer(variable.start + offset);
  return copy;
}

Copy sim::copy_of(const char* function, const cudaMemcpy3DParms& parameters) {
  // Where there is an array, widths count its texels.
  const auto [width, height, depth] = parameters.extent;
  cudaArray_t any_array =
      parameters.dstArray != nullptr ? parameters.dstArray : parameters.srcArray;
  const size_t texel = any_array == nullptr ? 1 : array_of(any_array).image.texel_bytes();
  Copy copy{function, {}, {}, {width * texel, height, depth}, parameters.kind};
  const auto set = [&](Pitched Copy::* side, cudaArray_t array, const cudaPitchedPtr& memory,
                       cudaPos at) {
    refuse_if((array == nullptr) == (memory.ptr == nullptr) && copy.box.bytes() != 0,
              "each side needs an array or a pointer, and not both");
    if (array == nullptr) return void(copy.*side = side_of_box(memory, at, copy.box));
    refuse_if(array_of(array).image.texel_bytes() != texel,
              "the two arrays' texels differ in size");
    copy = with_array(copy, side, array, {at.x * texel, at.y, at.z});
  };
  set(&Copy::target, parameters.dstArray, parameters.dstPtr, parameters.dstPos);
  set(&Copy::source, parameters.srcArray, parameters.srcPtr, parameters.srcPos);
  return copy;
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
  return copy_with_pitches(
      {__func__, {target, target_pitch}, {source, source_pitch}, {width, height}, kind});
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_with_pitches(
      {__func__, {target, target_pitch}, {source, source_pitch}, {width, height}, kind}, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return api(__func__, [&] { driver().submit({}, copy_of("cudaMemcpy3D", given(parameters))); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return api(__func__,
             [&] { driver().submit(stream, copy_of("cudaMemcpy3DAsync", given(parameters))); });
}

#if CUDART_VERSION >= 13000
// Each source is read when the stream reaches its copy, which is all that one order allows.
cudaError_t cudaMemcpyBatchAsync(void* const* targets, const void* const* sources,
                                 const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* firsts,
                                 size_t attribute_count, cudaStream_t stream) {
  return api(__func__, [&] {
    refuse_if(attribute_count == 0 || attribute_count > count || given(firsts) != 0,
              "each copy needs attributes");
    refuse_if(driver().stream(stream).number == 0, "it cannot use the default stream");
    for (const cudaMemcpyAttributes& each : given(attributes, attribute_count)) {
      refuse_if(each.srcAccessOrder == cudaMemcpySrcAccessOrderInvalid,
                "srcAccessOrder is not set");
      if (each.srcAccessOrder != cudaMemcpySrcAccessOrderStream)
        throw Unsupported{"a batch of copies that reads its sources out of the stream's order"};
    }
    driver().refuse_in_capture(stream);
    for (size_t i = 0; i < count; ++i) {
      driver().submit(stream, Copy{"cudaMemcpyBatchAsync",
                                   {given(targets, count)[i]},
                                   {given(sources, count)[i]},
                                   {given(sizes, count)[i]}});
    }
  });
}
#endif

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
  return api(__func__, [&] { given(address) = as_pointer(driver().variable(symbol).start); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api(__func__, [&] { given(bytes) = driver().variable(symbol).bytes(); });
}
