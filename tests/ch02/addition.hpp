// What the tests of this chapter share.
#pragma once

#include <functional>
#include <string>

#include "common/grading/grading.hpp"

namespace ch02 {

template <typename T>
using Add = std::function<void(const T* a, const T* b, T* out, std::size_t n, cudaStream_t)>;

// How many elements each array lies past a 256-byte boundary.
struct Offsets {
  std::size_t a = 0;
  std::size_t b = 0;
  std::size_t out = 0;
};

// Checks one call on random vectors. `launch` continues the description: " and block_size = 32".
template <typename T>
grading::Activity check_add(const Add<T>& add, std::size_t n, const std::string& launch = "",
                            Offsets offsets = {});

// All that a search needs, for sizes up to 2^30.
template <typename T>
grading::Search search_of(const Add<T>& add, const std::string& launch = "");

inline constexpr std::size_t timed_bytes = 128 << 20;  // in each array

void profile_add(const Add<float>& add, std::size_t n, const std::string& launch = "");

enum class Bar { cpu, cpu_and_library };

template <typename T>
void check_speed(const Add<T>& add, const std::string& launch, Bar bar);

}  // namespace ch02
