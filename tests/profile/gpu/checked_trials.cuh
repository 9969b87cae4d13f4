// Trials whose results can be checked. With the argument `check`, a set tests the output of each
// launch. With `small`, it does the same at sizes that suit compute-sanitizer.
#pragma once

#include <random>
#include <string>

#include "trials.cuh"

template <typename IsRight>
__global__ void count_wrong(IsRight is_right, int count, int* wrong) {
  if (thread_x() < count && !is_right(thread_x())) atomicAdd(wrong, 1);
}

// A NaN is near to nothing.
__device__ inline bool is_near(double value, double expected, double tolerance = 1e-4) {
  return fabs(value - expected) <= tolerance * (1 + fabs(expected));
}

template <typename T>
workbook::DeviceBuffer<T> upload(const std::vector<T>& values) {
  workbook::DeviceBuffer<T> buffer(values.size());
  CUDA_CHECK(cudaMemcpy(buffer.data(), values.data(), buffer.bytes(), cudaMemcpyHostToDevice));
  return buffer;
}

// Numbers from `-limit` to `limit`.
template <typename T>
workbook::DeviceBuffer<T> random_array(int count, float limit, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values)
    value = static_cast<T>(limit * (static_cast<float>(random()) * 0x1p-31F - 1));
  return upload(values);
}

inline void clear(void* array, size_t bytes) { CUDA_CHECK(cudaMemsetAsync(array, 0, bytes)); }

class CheckedTrials : public Trials {
 public:
  CheckedTrials(int argc, char** argv) : Trials(argc, argv), mode_(argc > 1 ? argv[1] : "") {}

  int size(int full, int small) const { return mode_ == "small" ? small : full; }
  int exit_status() const { return has_failed_ ? 1 : 0; }

  // `launch` writes to `out`. On the device, `is_right(i)` must then hold for each i below `count`.
  template <typename Launch, typename IsRight>
  void operator()(const std::string& name, const Launch& launch, int count, IsRight is_right) {
    if (mode_ != "check" && mode_ != "small") return Trials::operator()(name.c_str(), launch);
    CUDA_CHECK(cudaMemset(out, 0xff, n * sizeof(float)));  // NaN, to show what is not written
    launch();
    const auto counter = upload(std::vector{0});
    count_wrong<<<(count + 255) / 256, 256>>>(is_right, count, counter.data());
    CUDA_CHECK(cudaGetLastError());
    int wrong = 0;
    CUDA_CHECK(cudaMemcpy(&wrong, counter.data(), sizeof wrong, cudaMemcpyDeviceToHost));
    std::printf("%s: %d of %d wrong\n", name.c_str(), wrong, count);
    has_failed_ |= wrong > 0;
  }

  template <typename Before, typename After, typename IsRight>
  void pair(const std::string& name, const std::string& change, const Before& before,
            const After& after, int count, IsRight is_right) {
    (*this)(name + "," + change + ",before", before, count, is_right);
    (*this)(name + "," + change + ",after", after, count, is_right);
  }

 private:
  std::string_view mode_;
  bool has_failed_ = false;
};
