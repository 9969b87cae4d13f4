// What the programs of exam questions may use. simulation.py includes it in the one file that holds
// them all.
#pragma once

#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <curand_kernel.h>
#include <mma.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <numeric>
#include <set>
#include <span>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/event.hpp"
#include "common/cuda/handle.hpp"
#include "common/cuda/stream.hpp"

namespace workbook {

namespace wmma = nvcuda::wmma;

// Managed memory, which converts to a pointer. Element i starts as first + i * step.
template <typename T>
class Array {
 public:
  explicit Array(int size, double first = 0, double step = 0) : size_(size) {
    CUDA_CHECK(cudaMallocManaged(&data_, size * sizeof(T)));
    for (int i = 0; i < size; ++i) data_[i] = static_cast<T>(first + i * step);
  }
  Array(std::initializer_list<T> values) : Array(static_cast<int>(values.size())) {
    std::copy(values.begin(), values.end(), data_);
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  operator T*() const { return data_; }

  double sum() const { return std::accumulate(data_, data_ + size_, 0.0); }
  int count_nonzero() const { return size_ - std::count(data_, data_ + size_, T{}); }
  int count_distinct() const { return std::set<T>(data_, data_ + size_).size(); }
  int index_of(T value) const { return std::find(data_, data_ + size_, value) - data_; }
  int last_nonzero() const {
    int i = size_ - 1;
    while (i >= 0 && data_[i] == T{}) --i;
    return i;
  }

 private:
  T* data_ = nullptr;
  int size_;
};

using ExamProgram = double (*)();

// Runs the programs whose numbers are the arguments, and prints the value of each on a line.
inline int run_programs(std::span<const ExamProgram> programs, int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    std::printf("\nvalue %.17g\n", programs[std::strtoul(argv[i], nullptr, 10)]());
  }
  return 0;
}

}  // namespace workbook
