// Turns an argument of the runner's into one for CUDA, by its type. What adapt() returns stands for
// the argument until the end of the call, and then gives the runner what the call has written.
#pragma once

#include "common/course/runner/cuda_api.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/remote/operands.hpp"

namespace grading::remote {

// The values that a launch's array of pointers leads to.
class KernelArguments {
 public:
  KernelArguments(const void* kernel, void** pointers);
  operator void**() { return pointers_.empty() ? nullptr : pointers_.data(); }

 private:
  std::vector<std::vector<std::byte>> values_;
  std::vector<void*> pointers_;
};

// Makes a host function of the runner's into one of the judge's.
cudaHostNodeParams relay(cudaHostFn_t function, void* data);

// A struct that a call reads. Each that holds pointers or handles has a specialisation.
template <typename T>
struct Received {
  T value;
};

template <>
struct Received<cudaMemsetParams> {
  explicit Received(const cudaMemsetParams& given) : value(given) {
    value.dst = operand(given.dst);
  }
  cudaMemsetParams value;
};

template <>
struct Received<cudaHostNodeParams> {
  explicit Received(const cudaHostNodeParams& given) : value(relay(given.fn, given.userData)) {}
  cudaHostNodeParams value;
};

template <>
struct Received<cudaKernelNodeParams> {
  explicit Received(const cudaKernelNodeParams& given)
      : arguments(given.func, given.kernelParams),
        value{as_foreign(given.func), given.gridDim, given.blockDim,
              given.sharedMemBytes,   arguments,     nullptr} {}
  KernelArguments arguments;
  cudaKernelNodeParams value;
};

template <>
struct Received<cudaResourceDesc> {
  explicit Received(const cudaResourceDesc& given);
  cudaResourceDesc value;
};

template <>
struct Received<cudaMemcpy3DParms> {
  explicit Received(const cudaMemcpy3DParms& given, CopySide::Time time = {.is_in_graph = true});
  CopySide source;
  CopySide target;
  cudaMemcpy3DParms value;
};

template <typename T>
class In {
 public:
  explicit In(const T* pointer) {
    if (pointer != nullptr) received_.emplace(read_array(pointer, 1)[0]);
  }
  operator const T*() const { return received_ ? &received_->value : nullptr; }

 private:
  std::optional<Received<T>> received_;
};

template <typename T>
class Out {
 public:
  explicit Out(T* pointer) : pointer_(pointer) {}
  Out(const Out&) = delete;
  Out& operator=(const Out&) = delete;
  ~Out() {
    if constexpr (runner::Handle<T>) runner::issue_handle(typeid(T), value_);
    // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
    if (pointer_ != nullptr) write_runner(pointer_, &value_, sizeof value_);
  }
  operator T*() { return pointer_ == nullptr ? nullptr : &value_; }

 private:
  T* pointer_;
  T value_{};
};

template <typename T>
auto adapt(T value) {
  if constexpr (runner::Handle<T>) {
    return known(value);
  } else if constexpr (std::is_same_v<T, void*>) {
    return operand(value);
  } else if constexpr (std::is_same_v<T, const void*>) {
    return key(value);
  } else if constexpr (std::is_same_v<T, cudaPitchedPtr>) {
    return cudaPitchedPtr{operand(value.ptr), value.pitch, value.xsize, value.ysize};
  } else if constexpr (!std::is_pointer_v<T>) {
    return value;
  } else if constexpr (std::is_const_v<std::remove_pointer_t<T>>) {
    return In(value);
  } else {
    return Out(value);
  }
}

}  // namespace grading::remote
