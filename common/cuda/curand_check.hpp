/// \file
/// Turns the status that a cuRAND call returns into an exception.
#pragma once

#include <curand.h>

#include "common/cuda/check.hpp"

namespace workbook {

/// What `status` means. cuRAND has nothing like `cudaGetErrorString`.
inline const char* curand_error_string(curandStatus_t status) {
  switch (status) {
    case CURAND_STATUS_SUCCESS:
      return "no error";
    case CURAND_STATUS_VERSION_MISMATCH:
      return "curand.h and the library are of different versions";
    case CURAND_STATUS_NOT_INITIALIZED:
      return "the generator has not been created";
    case CURAND_STATUS_ALLOCATION_FAILED:
      return "out of memory";
    case CURAND_STATUS_TYPE_ERROR:
      return "this type of generator cannot do that";
    case CURAND_STATUS_OUT_OF_RANGE:
      return "an argument is out of range";
    case CURAND_STATUS_LENGTH_NOT_MULTIPLE:
      return "the count must be even, or a multiple of the dimensions";
    case CURAND_STATUS_DOUBLE_PRECISION_REQUIRED:
      return "this card does not support double precision";
    case CURAND_STATUS_LAUNCH_FAILURE:
      return "cuRAND's kernel did not launch";
    case CURAND_STATUS_PREEXISTING_FAILURE:
      return "an earlier CUDA call failed";
    case CURAND_STATUS_INITIALIZATION_FAILED:
      return "CUDA did not start";
    case CURAND_STATUS_ARCH_MISMATCH:
      return "this card does not support a feature that the call needs";
    default:
      return "an error inside cuRAND";
  }
}

/// Throws CudaError unless `status` is a success. Use it as CURAND_CHECK.
inline void check(curandStatus_t status, const char* call, const char* file,
                  int line) {
  if (status != CURAND_STATUS_SUCCESS) {
    throw CudaError(curand_error_string(status), call, file, line);
  }
}

}  // namespace workbook

/// Makes a call to cuRAND's host API, and throws if it fails.
#define CURAND_CHECK(call) ::workbook::check((call), #call, __FILE__, __LINE__)
