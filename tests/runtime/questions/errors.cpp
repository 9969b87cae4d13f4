// The last error, errors that stick to the process, and the names of errors.
#include "tests/runtime/questions/setup.hpp"

namespace questions::errors {

Answer described(cudaError_t error) { return {cudaGetErrorName(error), cudaGetErrorString(error)}; }

// A kernel's fault, and then a call.
Answer after_fault(const Call& call) {
  require(launch(trap_kernel, nullptr));
  return {cudaDeviceSynchronize(), call()};
}

QUESTION(peek_keeps_and_get_clears) {
  cudaSetDevice(no_device);
  return {cudaPeekAtLastError(), cudaGetLastError(), cudaGetLastError()};
}

QUESTION(success_does_not_clear) {
  cudaSetDevice(no_device);
  return {cudaDeviceSynchronize(), cudaGetLastError()};
}

QUESTION(newest_is_kept) {
  return {cudaSetDevice(no_device), cudaMalloc(unused<void*>(), too_much), cudaGetLastError()};
}

QUESTION(each_thread_has_its_own) {
  cudaSetDevice(no_device);
  return {in_other_thread(cudaGetLastError), cudaGetLastError()};
}

QUESTION(not_ready_is_not_kept) {
  return {cudaStreamQuery(busy(new_stream())), cudaGetLastError()};
}

QUESTION(launch_sets_the_last_error) {
  launch_with_chevrons(on_device(), 2048);
  return {cudaDeviceSynchronize(), cudaGetLastError(), cudaGetLastError()};
}

QUESTION(null_pointer_in_kernel) { return {add(nullptr, 1), cudaDeviceSynchronize()}; }

QUESTION(misaligned_pointer_in_kernel) {
  int* misaligned = reinterpret_cast<int*>(reinterpret_cast<char*>(on_device()) + 1);
  return {add(misaligned, 1), cudaDeviceSynchronize()};
}

QUESTION(failed_assertion) { return {launch(assert_kernel, nullptr, 0), cudaDeviceSynchronize()}; }

QUESTION(fault_is_not_cleared) {
  return after_fault(
      []() -> Answer { return {cudaGetLastError(), cudaGetLastError(), cudaDeviceSynchronize()}; });
}

QUESTION(fault_stops_later_work) {
  int* counter = on_device();
  return after_fault([=]() -> Answer {
    return {add(counter, 1), cudaMalloc(unused<void*>(), 4), cudaFree(counter),
            cudaStreamCreate(unused<cudaStream_t>()), cudaStreamQuery(nullptr)};
  });
}

QUESTION(fault_and_questions_about_the_device) {
  return after_fault([]() -> Answer {
    return {cudaGetDeviceCount(unused<int>()), cudaGetDevice(unused<int>()),
            cudaDeviceGetAttribute(unused<int>(), cudaDevAttrWarpSize, 0)};
  });
}

QUESTION(name_of_unknown_code) { return described(unnamed<cudaError_t>(1000)); }

QUESTION(names_for_arguments) {
  return {described(cudaErrorInvalidValue), described(cudaErrorInvalidChannelDescriptor),
          described(cudaErrorInvalidFilterSetting), described(cudaErrorInvalidNormSetting)};
}

QUESTION(names_for_refusals) {
  return {described(cudaErrorNotSupported), described(cudaErrorNotPermitted),
          described(cudaErrorIllegalState), described(cudaErrorUnsupportedLimit)};
}

QUESTION(names_for_captures) {
  return {described(cudaErrorStreamCaptureMerge), described(cudaErrorStreamCaptureUnmatched),
          described(cudaErrorStreamCaptureWrongThread)};
}

QUESTION(names_for_machines) {
  return {described(cudaErrorNoDevice), described(cudaErrorInsufficientDriver),
          described(cudaErrorNoKernelImageForDevice), described(cudaErrorPeerAccessNotEnabled)};
}

QUESTION(fault_and_choosing_the_device) {
  return after_fault([]() -> Answer {
    return {cudaSetDevice(0), cudaGetDeviceProperties(unused<cudaDeviceProp>(), 0),
            cudaRuntimeGetVersion(unused<int>()),
            cudaMemGetInfo(unused<size_t>(), unused<size_t>())};
  });
}

QUESTION(fault_returns_with_each_call) {
  return after_fault([]() -> Answer {
    return {cudaGetLastError(), cudaPeekAtLastError(), cudaMalloc(unused<void*>(), 4),
            cudaPeekAtLastError()};
  });
}

QUESTION(fault_and_launch_with_chevrons) {
  int* counter = on_device();
  return after_fault([=]() -> Answer {
    cudaGetLastError();
    launch_with_chevrons(counter, 1);
    return cudaGetLastError();
  });
}

QUESTION(fault_before_first_random_numbers) {
  curandGenerator_t generator = result_of(curandCreateGenerator, CURAND_RNG_PSEUDO_DEFAULT);
  auto* out = reinterpret_cast<unsigned*>(on_device());
  return after_fault([=] { return curandGenerate(generator, out, 2); });
}

}  // namespace questions::errors
