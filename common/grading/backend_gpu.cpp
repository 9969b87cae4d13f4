// A GPU cannot be watched from inside the program: compute-sanitizer does that from outside.
#include <future>

#include "common/cuda/check.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/report.hpp"
#include "common/grading/sampling.hpp"

namespace grading::backend {

const bool is_simulator = false;

void start() { CUDA_CHECK(cudaFree(nullptr)); }  // creates the context

void describe(const void* /*start*/, std::size_t /*count*/, std::size_t /*element_size*/,
              const std::string& /*name*/) {}

void mark_as_garbage(void* /*start*/, unsigned char /*byte*/) {}

void begin_case() {}
void end_case() {}

void before_call(std::uint64_t /*seed*/, Load /*load*/) {}

void check_idle() {}

Activity after_call() { return {}; }

void watch(const Watchlist& /*list*/) {}

std::vector<QueuedWork> record_work(const std::function<void()>& body) {
  body();
  return {};
}

void start_blocks(sim::StartOrder /*order*/) {}

void limit_work(std::uint64_t /*most*/, void (* /*on_excess*/)()) {}

void count_host_work(std::uint64_t /*work*/, bool /*has_compared_new_values*/) {}

void observe(const sim::host::Event& /*event*/) {}

bool is_capturing() { return false; }

bool is_on_device(const void* pointer) {
  cudaPointerAttributes attributes{};
  return pointer != nullptr && cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
         attributes.type == cudaMemoryTypeDevice;
}

// The list ends with an error, which another thread keeps from the student's cudaGetLastError.
std::vector<std::size_t> parameter_sizes(const void* kernel) {
  const auto list = [kernel] {
    std::vector<std::size_t> sizes;
    for (std::size_t offset = 0, size = 0;
         cudaFuncGetParamInfo(kernel, sizes.size(), &offset, &size) == cudaSuccess;)
      sizes.push_back(size);
    return sizes;
  };
  return std::async(std::launch::async, list).get();
}

void exit_unsupported(const std::string& what) {
  report_event(sim::EventType::not_checked, "on a GPU the grader does not support " + what);
  std::_Exit(EXIT_FAILURE);
}

sim::FixedTrace trace() {
  return sim::trace_of_caller != nullptr ? *sim::trace_of_caller : sim::FixedTrace();
}

sim::Progress progress() { return {}; }

bool is_device_address(const void* /*pointer*/) { return false; }

SampleOutcome run_as_sample(std::uint64_t /*work*/, const std::function<void()>& body) {
  body();
  return {};
}

void leave_sample(sim::ChildStatus /*status*/, std::string_view /*reason*/) {}

bool is_sample() { return false; }

void follow(void* /*start*/) {}

void fill_periodically(void* start, std::size_t bytes, std::span<const std::byte> period) {
  std::size_t filled = std::min(bytes, period.size());
  CUDA_CHECK(cudaMemcpy(start, period.data(), filled, cudaMemcpyHostToDevice));
  for (; filled < bytes; filled *= 2) {
    CUDA_CHECK(cudaMemcpy(static_cast<std::byte*>(start) + filled, start,
                          std::min(filled, bytes - filled), cudaMemcpyDeviceToDevice));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

void count_activity() {}

bool is_whole() { return true; }

std::optional<std::size_t> untouched_byte(const void* /*array*/) { return std::nullopt; }

std::vector<std::size_t> final_bytes(const void* /*array*/) { return {}; }

void peek(void* target, const void* source, std::size_t bytes) {
  CUDA_CHECK(cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToHost));
}

}  // namespace grading::backend
