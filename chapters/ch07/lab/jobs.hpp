// Inputs on the device for each of the chapter's jobs, and checks of outputs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "chapters/ch07/contract.hpp"
#include "common/lab/lab.hpp"
#include "tests/ch07/rivals.hpp"

namespace ch07 {

using Histogram = decltype(&workbook::histogram);

// The simplest histogram: an atomic on global memory for each value.
void direct_histogram(const std::uint8_t* values, std::uint32_t* bins,
                      std::size_t n, cudaStream_t stream);

class Counting {
 public:
  // The bytes are random, and take `distinct` different values.
  Counting(std::size_t n, unsigned distinct);
  lab::Task task(Histogram histogram) const;

 private:
  lab::DeviceBuffer<std::uint8_t> values_;
  lab::DeviceBuffer<std::uint32_t> bins_{256};
  std::vector<std::uint32_t> expected_;
};

class Scanning {
 public:
  static constexpr std::size_t bytes_each = 9;  // with the scratch memory

  explicit Scanning(std::size_t size);

  // These work on the first `n` elements.
  lab::Task task(decltype(&workbook::scan) scan, std::size_t n) const;
  lab::Task by_library(std::size_t n) const;
  lab::Task copying(std::size_t n) const;

  const lab::DeviceBuffer<std::uint32_t>& in() const { return in_; }

 private:
  lab::Task checked(const lab::Action& run, std::size_t n) const;

  lab::DeviceBuffer<std::uint32_t> in_, out_;
  lab::DeviceBuffer<char> scratch_;
};

// Half of the values are kept.
class Compacting {
 public:
  static constexpr std::size_t bytes_each = 9;

  explicit Compacting(std::size_t n);
  lab::Task task(decltype(&workbook::compact) compact) const;
  lab::Task by_library() const;

 private:
  lab::Task checked(const lab::Action& run) const;

  lab::DeviceBuffer<float> in_, out_;
  lab::DeviceBuffer<std::uint32_t> count_{1};
  lab::DeviceBuffer<char> scratch_;
  std::vector<float> expected_;
};

}  // namespace ch07
