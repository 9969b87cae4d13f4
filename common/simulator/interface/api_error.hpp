// Why a call of the runtime fails.
#pragma once

#include <driver_types.h>

#include "common/simulator/include/diagnostic.hpp"

namespace sim {

// Thrown inside Driver::call() to make the call fail.
struct ApiError {
  cudaError_t error;
  std::string reason;
  Code code = Code::failed_call;
  Trace where = {};  // the call itself if empty
  std::vector<Trace> others = {};
};

// A failure that is not reported, since trying is a fair way to learn whether the call will do.
struct HarmlessError {
  cudaError_t error;
};

inline constinit thread_local cudaError_t last_error = cudaSuccess;

inline void refuse_if(bool is_wrong, const char* reason,
                      cudaError_t error = cudaErrorInvalidValue) {
  if (is_wrong) throw ApiError{error, reason};
}

// An int that has overflowed becomes an enormous size_t.
inline void refuse_negative_size(std::size_t bytes, cudaError_t error) {
  const auto narrow = static_cast<int>(bytes);
  if (narrow >= 0 || static_cast<std::size_t>(narrow) != bytes) return;
  throw ApiError{error, "its size comes from an int that holds " + std::to_string(narrow),
                 Code::past_32_bits};
}

}  // namespace sim
