// Allocating, freeing and describing device memory and pinned memory.
#include "tests/runtime/questions/setup.hpp"

namespace questions::memory {

Answer described(const void* pointer) {
  cudaPointerAttributes found{};
  return {cudaPointerGetAttributes(&found, pointer), found.type, found.device,
          found.devicePointer != nullptr, found.hostPointer != nullptr};
}

Answer pitch_of(size_t width, size_t height) {
  void* pointer = nullptr;
  size_t pitch = 0;
  return {cudaMallocPitch(&pointer, &pitch, width, height), pointer != nullptr, pitch};
}

QUESTION(malloc_nothing) {
  void* pointer = pageable();
  return {cudaMalloc(&pointer, 0), pointer == nullptr};
}

QUESTION(malloc_too_much) {
  return {cudaMalloc(unused<void*>(), too_much), cudaMalloc(unused<void*>(), SIZE_MAX),
          cudaMalloc(unused<void*>(), 4)};
}

QUESTION(malloc_into_null) {
  return {cudaMalloc(nullptr, 4), cudaMallocHost(nullptr, 4), cudaMallocManaged(nullptr, 4)};
}

QUESTION(malloc_alignment) {
  upload<char>({1});
  return reinterpret_cast<size_t>(upload<char>({1})) % 256;
}

QUESTION(pitch_is_rounded) { return {pitch_of(1, 2), pitch_of(513, 2)}; }

QUESTION(pitch_of_nothing) { return {pitch_of(0, 2), pitch_of(8, 0)}; }

QUESTION(pitch_into_null) { return cudaMallocPitch(unused<void*>(), nullptr, 8, 8); }

QUESTION(malloc_3d) {
  cudaPitchedPtr box{};
  return {cudaMalloc3D(&box, {20, 3, 2}), box.pitch, box.xsize, box.ysize};
}

QUESTION(malloc_3d_of_nothing) {
  cudaPitchedPtr box{};
  return {cudaMalloc3D(&box, {20, 3, 0}), box.ptr == nullptr};
}

QUESTION(free_null) { return {cudaFree(nullptr), cudaFreeHost(nullptr), cudaFreeArray(nullptr)}; }

QUESTION(free_twice) {
  int* buffer = on_device();
  return {cudaFree(buffer), cudaFree(buffer)};
}

QUESTION(free_the_middle) { return {cudaFree(on_device() + 1), cudaFreeHost(pinned() + 1)}; }

QUESTION(free_host_memory) {
  return {cudaFree(pageable()), cudaFree(pinned()), cudaFree(registered())};
}

QUESTION(free_host_of_other_kinds) {
  return {cudaFreeHost(pageable()), cudaFreeHost(on_device()), cudaFreeHost(managed())};
}

QUESTION(free_host_of_registered) { return cudaFreeHost(registered()); }

QUESTION(free_host_twice) {
  int* buffer = pinned();
  return {cudaFreeHost(buffer), cudaFreeHost(buffer)};
}

QUESTION(pin_nothing) {
  void* pointer = pageable();
  return {cudaMallocHost(&pointer, 0), pointer == nullptr};
}

QUESTION(pin_with_invalid_flags) { return cudaHostAlloc(unused<void*>(), 4, bad_flags); }

QUESTION(flags_of_pinned) {
  return {
      result_of(cudaHostGetFlags, pinned()),
      result_of(cudaHostGetFlags, pinned(0, cudaHostAllocPortable | cudaHostAllocWriteCombined))};
}

QUESTION(flags_of_unpinned) {
  return {cudaHostGetFlags(unused<unsigned>(), pageable()),
          cudaHostGetFlags(unused<unsigned>(), on_device())};
}

QUESTION(register_twice) {
  int* buffer = registered();
  return {cudaHostRegister(buffer, bytes, 0), cudaHostRegister(buffer + 4, bytes, 0)};
}

QUESTION(register_nothing) {
  return {cudaHostRegister(pageable(), 0, 0), cudaHostRegister(nullptr, bytes, 0)};
}

QUESTION(register_with_invalid_flags) { return cudaHostRegister(pageable(), bytes, bad_flags); }

QUESTION(register_cuda_memory) {
  return {cudaHostRegister(pinned(), bytes, 0), cudaHostRegister(on_device(), bytes, 0),
          cudaHostRegister(managed(), bytes, 0)};
}

QUESTION(unregister_twice) {
  int* buffer = registered();
  return {cudaHostUnregister(buffer), cudaHostUnregister(buffer)};
}

QUESTION(unregister_the_middle) { return cudaHostUnregister(registered() + 1); }

QUESTION(unregister_pinned) { return cudaHostUnregister(pinned()); }

QUESTION(device_pointer_of_pinned) {
  int* buffer = pinned();
  void* mapped = nullptr;
  return {cudaHostGetDevicePointer(&mapped, buffer + 1, 0), mapped == buffer + 1};
}

QUESTION(device_pointer_of_unpinned) {
  return {cudaHostGetDevicePointer(unused<void*>(), pageable(), 0),
          cudaHostGetDevicePointer(unused<void*>(), on_device(), 0)};
}

QUESTION(device_pointer_with_flags) {
  return cudaHostGetDevicePointer(unused<void*>(), pinned(), 1);
}

QUESTION(kernel_writes_pinned) {
  int* counter = pinned();
  return {add(counter, 5), contents(counter)};
}

QUESTION(attributes_of_device_memory) {
  return {described(on_device()), described(on_device() + 1)};
}

QUESTION(attributes_of_pinned) { return {described(pinned()), described(registered())}; }

QUESTION(attributes_of_managed) { return described(managed()); }

QUESTION(attributes_of_pageable) {
  const auto found = result_of(cudaPointerGetAttributes, pageable());
  return {found.type, found.device};
}

QUESTION(attributes_of_null) { return described(nullptr); }

QUESTION(attributes_into_null) { return cudaPointerGetAttributes(nullptr, on_device()); }

QUESTION(free_memory_into_null) { return cudaMemGetInfo(nullptr, nullptr); }

QUESTION(handle_for_other_process) {
  return {cudaIpcGetMemHandle(unused<cudaIpcMemHandle_t>(), on_device()),
          cudaIpcGetMemHandle(unused<cudaIpcMemHandle_t>(), pageable())};
}

}  // namespace questions::memory
