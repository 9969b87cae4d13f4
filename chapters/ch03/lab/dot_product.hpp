// Two random vectors on the device, and the ladder of ways to multiply them.
#pragma once

#include <cmath>
#include <cstddef>

#include "chapters/ch03/contract.hpp"
#include "common/lab/lab.hpp"
#include "tests/ch03/rivals.hpp"

namespace ch03 {

// The dot product, summed in double.
template <typename T>
double reference_dot(const T* a, const T* b, std::size_t n);

enum class Rung { atomic, tree, fast, repeatable, cublas };

// The contract promises nothing about atomic_dot beyond this. The labs go on,
// for as long as its answers are roughly right, to show why.
inline constexpr std::size_t atomic_contract = 1 << 16;
inline constexpr std::size_t atomic_longest = 1 << 24;

template <typename T>
struct DotProduct {
  static constexpr std::size_t bytes_each = 2 * sizeof(T);
  static constexpr double tolerance = sizeof(T) == 4 ? 0x1p-12 : 0x1p-40;

  // With signed values the products would nearly cancel, and an answer of 0
  // would be within the tolerance.
  explicit DotProduct(std::size_t size) : a(size), b(size) {
    lab::fill_random(a.data(), size, 0, 1);
    lab::fill_random(b.data(), size, 0, 1);
  }

  template <Rung rung>
  void run(std::size_t n) const {
    const T* left = a.data();
    const T* right = b.data();
    T* sum = result.data();
    const auto stream = lab::stream();
    if constexpr (rung == Rung::atomic) {
      workbook::atomic_dot(left, right, sum, n, stream);
    } else if constexpr (rung == Rung::tree) {
      workbook::tree_dot(left, right, sum, n, 256, stream);
    } else if constexpr (rung == Rung::fast) {
      workbook::fast_dot(left, right, sum, n, scratch.data(), stream);
    } else if constexpr (rung == Rung::repeatable) {
      workbook::repeatable_dot(left, right, sum, n, scratch.data(), stream);
    } else {
      library_dot(left, right, sum, n, stream);
    }
  }

  double exact(std::size_t n) const {
    return reference_dot(a.data(), b.data(), n);
  }

  T answer() const { return lab::to_host(result.data(), 1)[0]; }

  // A rung on the first `n` elements.
  template <Rung rung>
  lab::Task task(std::size_t n) const {
    return {
        [this, n] { run<rung>(n); }, [this] { lab::poison(result.data(), 1); },
        [this, n] {
          const bool is_promised = rung != Rung::atomic || n <= atomic_contract;
          const double error = std::abs(answer() / exact(n) - 1);
          lab::expect(error <= (is_promised ? tolerance : 0.25),
                      "the sum is wrong at n = " + lab::count(n));
        }};
  }

  lab::DeviceBuffer<T> a, b;
  lab::DeviceBuffer<T> result{1};
  lab::DeviceBuffer<char> scratch{workbook::scratch_bytes};
};

// Calls `step(n)` for each size up to `longest` that the rung can take.
template <Rung rung, typename Step>
void for_each_size(std::size_t longest, Step step) {
  for (const std::size_t n : lab::sizes(1 << 8, longest, 4)) {
    if (rung == Rung::atomic && n > atomic_longest) return;
    try {
      step(n);
    } catch (const std::runtime_error&) {
      if (rung != Rung::atomic || n <= atomic_contract) throw;
      return;
    }
  }
}

}  // namespace ch03
