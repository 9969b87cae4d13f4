// A GPU cannot be watched from inside the program: compute-sanitizer does that from outside.
#include "common/cuda/check.hpp"
#include "common/grading/backend.hpp"

namespace grading::backend {

const bool is_simulator = false;

void start() { CUDA_CHECK(cudaFree(nullptr)); }  // creates the context

void describe(const void* /*start*/, std::size_t /*count*/, std::size_t /*element_size*/,
              const std::string& /*name*/) {}

void mark_as_garbage(void* /*start*/, unsigned char /*byte*/) {}

void before_call(std::uint64_t /*seed*/) {}

void check_idle() {}

Activity after_call() { return {}; }

void watch(const Watchlist& /*list*/) {}

sim::FixedTrace trace() { return {}; }

sim::Progress progress() { return {}; }

bool is_device_address(const void* /*pointer*/) { return false; }

}  // namespace grading::backend
