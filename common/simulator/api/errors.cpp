// The runtime's last error. The errors' names come from generators/error_texts.cpp.
#include "common/simulator/api/api.hpp"

cudaError_t cudaPeekAtLastError() { return sim::last_error; }

cudaError_t cudaGetLastError() { return std::exchange(sim::last_error, cudaSuccess); }
