// The runner's copies. Either side may be its own memory.
#pragma once

#include "common/grading/remote/arguments.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
namespace grading::remote::special {

using std::size_t;
using Time = CopySide::Time;

inline CopySide from(const void* source, size_t bytes, Time time = {}) {
  return {source, bytes, CopySide::Use::read, time};
}

inline CopySide to(void* target, size_t bytes, Time time = {}) {
  return {target, bytes, CopySide::Use::written, time};
}

inline size_t reach(size_t pitch, size_t width, size_t height) {
  return height == 0 ? 0 : (height - 1) * pitch + width;
}

inline auto cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return ::cudaMemcpy(to(target, bytes), from(source, bytes), bytes, kind);
}

inline auto cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t given) {
  cudaStream_t stream = known(given);
  return ::cudaMemcpyAsync(to(target, bytes, {stream}), from(source, bytes, {stream}), bytes, kind,
                           stream);
}

inline auto cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return ::cudaMemcpy2D(to(target, reach(target_pitch, width, height)), target_pitch,
                        from(source, reach(source_pitch, width, height)), source_pitch, width,
                        height, kind);
}

inline auto cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t given) {
  cudaStream_t stream = known(given);
  return ::cudaMemcpy2DAsync(to(target, reach(target_pitch, width, height), {stream}), target_pitch,
                             from(source, reach(source_pitch, width, height), {stream}),
                             source_pitch, width, height, kind, stream);
}

inline auto cudaMemcpy3D(const cudaMemcpy3DParms* given) {
  const Received<cudaMemcpy3DParms> copy(read_array(given, 1)[0], {});
  return ::cudaMemcpy3D(&copy.value);
}

inline auto cudaMemcpy3DAsync(const cudaMemcpy3DParms* given, cudaStream_t stream) {
  const Received<cudaMemcpy3DParms> copy(read_array(given, 1)[0], {known(stream)});
  return ::cudaMemcpy3DAsync(&copy.value, known(stream));
}

inline auto cudaMemcpyToSymbol(const void* symbol, const void* source, size_t bytes, auto... rest) {
  return ::cudaMemcpyToSymbol(key(symbol), from(source, bytes), bytes, rest...);
}

inline auto cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return ::cudaMemcpyToSymbolAsync(key(symbol), from(source, bytes, {known(stream)}), bytes, offset,
                                   kind, known(stream));
}

inline auto cudaMemcpyFromSymbol(void* target, const void* symbol, size_t bytes, auto... rest) {
  return ::cudaMemcpyFromSymbol(to(target, bytes), key(symbol), bytes, rest...);
}

inline auto cudaMemcpyFromSymbolAsync(void* target, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return ::cudaMemcpyFromSymbolAsync(to(target, bytes, {known(stream)}), key(symbol), bytes, offset,
                                     kind, known(stream));
}

inline auto cudaMemcpyToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                              size_t bytes, cudaMemcpyKind kind) {
  return ::cudaMemcpyToArray(known(array), byte, row, from(source, bytes), bytes, kind);
}

inline auto cudaMemcpyFromArray(void* target, cudaArray_const_t array, size_t byte, size_t row,
                                size_t bytes, cudaMemcpyKind kind) {
  return ::cudaMemcpyFromArray(to(target, bytes), known(array), byte, row, bytes, kind);
}

inline auto cudaMemcpy2DToArray(cudaArray_t array, size_t byte, size_t row, const void* source,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return ::cudaMemcpy2DToArray(known(array), byte, row, from(source, reach(pitch, width, height)),
                               pitch, width, height, kind);
}

inline auto cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t byte, size_t row, const void* source,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return ::cudaMemcpy2DToArrayAsync(known(array), byte, row,
                                    from(source, reach(pitch, width, height), {known(stream)}),
                                    pitch, width, height, kind, known(stream));
}

inline auto cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t array, size_t byte,
                                  size_t row, size_t width, size_t height, cudaMemcpyKind kind) {
  return ::cudaMemcpy2DFromArray(to(target, reach(pitch, width, height)), pitch, known(array), byte,
                                 row, width, height, kind);
}

inline auto cudaMemcpy2DFromArrayAsync(void* target, size_t pitch, cudaArray_const_t array,
                                       size_t byte, size_t row, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return ::cudaMemcpy2DFromArrayAsync(to(target, reach(pitch, width, height), {known(stream)}),
                                      pitch, known(array), byte, row, width, height, kind,
                                      known(stream));
}

inline auto cudaMemcpyToArrayAsync(cudaArray_t array, size_t byte, size_t row, const void* source,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return ::cudaMemcpyToArrayAsync(known(array), byte, row, from(source, bytes, {known(stream)}),
                                  bytes, kind, known(stream));
}

inline auto cudaMemcpyFromArrayAsync(void* target, cudaArray_const_t array, size_t byte, size_t row,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return ::cudaMemcpyFromArrayAsync(to(target, bytes, {known(stream)}), known(array), byte, row,
                                    bytes, kind, known(stream));
}

}  // namespace grading::remote::special
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
