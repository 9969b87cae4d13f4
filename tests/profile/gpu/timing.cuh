// The time of a launch, as every program in this folder takes it.
#pragma once

#include <algorithm>
#include <array>

#include "common/cuda/check.hpp"
#include "common/cuda/event.hpp"

// The median of three batches of four, after one to warm up.
template <typename Launch>
double seconds_of(const Launch& launch) {
  constexpr int batch = 4;
  const workbook::Event start;
  const workbook::Event stop;
  std::array<float, 4> milliseconds{};
  for (float& time : milliseconds) {
    launch();  // so that the card is busy when the first event comes
    CUDA_CHECK(cudaEventRecord(start));
    for (int i = 0; i < batch; ++i) launch();
    CUDA_CHECK(cudaEventRecord(stop));
    CUDA_CHECK(cudaEventSynchronize(stop));
    CUDA_CHECK(cudaEventElapsedTime(&time, start, stop));
  }
  CUDA_CHECK(cudaGetLastError());
  std::sort(milliseconds.begin() + 1, milliseconds.end());
  return milliseconds[2] / 1e3 / batch;
}
