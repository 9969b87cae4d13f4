// What the tests of this chapter share.
#pragma once

#include <functional>
#include <string>

#include "common/grading/grading.hpp"

namespace ch03 {

template <typename T>
using Dot = std::function<void(const T* a, const T* b, T* result, std::size_t n, void* scratch,
                               cudaStream_t)>;

enum class Data {
  whole,       // the sum must be exact
  primes,      // as must this, which can be checked by hand
  fractions,   // it must be within the contract's tolerance
  cancelling,  // as must this, which shows the order of the additions
  ones,        // as must this, which stalls a single float at 2^24
};

struct Case {
  std::size_t n;
  Data data = Data::whole;
  std::string shape = {};    // continues the description: " and block_size = 32"
  std::size_t a_offset = 0;  // in elements, past a 256-byte boundary
  std::size_t b_offset = 0;
};

template <typename T>
grading::Activity check_dot(const Dot<T>& dot, const Case& c);

// The same call, several times, gives the same bits.
void check_repeatable(const Dot<float>& dot, Case c);

// All that a search needs, for sizes up to `most`. `launch` is as Case::shape.
template <typename T>
grading::Search search_of(const Dot<T>& dot, const std::string& launch = "",
                          std::size_t most = 1 << 30);

Case case_of(const grading::Shape& shape, const std::string& launch = "");

inline constexpr std::size_t timed_bytes = 256 << 20;  // in each array

void profile_dot(const Dot<float>& dot, const Case& c);

enum class Bar { cpu, cpu_and_library };

template <typename T>
void check_speed(const Dot<T>& dot, const std::string& shape, Bar bar);

// The tests of a function that chooses its own launch shape and may load 16 bytes at a time.
template <typename T>
void check_small_sizes(const Dot<T>& dot);
template <typename T>
void check_sizes_for_gpu(const Dot<T>& dot);

}  // namespace ch03
