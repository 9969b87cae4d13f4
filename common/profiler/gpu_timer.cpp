// Linked into every program for a GPU, where the linker's --wrap option sends launches here. If
// the Config names a folder for a profile, each launch is timed and recorded there. Graphs are not.
#include <cuda_runtime_api.h>

#include "common/simulator/include/config.hpp"
#include "common/simulator/include/profile_records.hpp"

namespace {

template <typename Launch>
cudaError_t timed(dim3 grid, dim3 block, cudaStream_t stream, const Launch& launch) {
  static const auto& folder = *new std::string(sim::Config::from_environment().profile.folder);
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (folder.empty() || cudaStreamIsCapturing(stream, &capture) != cudaSuccess ||
      capture != cudaStreamCaptureStatusNone)
    return launch();

  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start, stream);
  const cudaError_t error = launch();
  cudaEventRecord(stop, stream);
  float milliseconds = 0;
  if (error == cudaSuccess && cudaEventSynchronize(stop) == cudaSuccess &&
      cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess) {
    profile::append_operation(folder, {.grid = {grid.x, grid.y, grid.z},
                                       .block = {block.x, block.y, block.z},
                                       .seconds = milliseconds / 1e3});
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return error;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#define TIME_LAUNCHES_OF(name)                                                           \
  cudaError_t __real_##name(const void*, dim3, dim3, void**, std::size_t, cudaStream_t); \
  cudaError_t __wrap_##name(const void* kernel, dim3 grid, dim3 block, void** arguments, \
                            std::size_t shared_bytes, cudaStream_t stream) {             \
    return timed(grid, block, stream, [&] {                                              \
      return __real_##name(kernel, grid, block, arguments, shared_bytes, stream);        \
    });                                                                                  \
  }

extern "C" {
TIME_LAUNCHES_OF(cudaLaunchKernel)
TIME_LAUNCHES_OF(cudaLaunchCooperativeKernel)
#if CUDART_VERSION >= 13000
TIME_LAUNCHES_OF(__cudaLaunchKernel)
#endif
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
