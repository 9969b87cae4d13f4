// The part of <cuda/cmath> that sizes a grid.
#pragma once

#include <type_traits>

namespace cuda {

template <typename A, typename B>
constexpr ::std::common_type_t<A, B> ceil_div(A a, B b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

template <typename A, typename B>
constexpr ::std::common_type_t<A, B> round_up(A a, B b) {
  return cuda::ceil_div(a, b) * b;
}

template <typename A, typename B>
constexpr ::std::common_type_t<A, B> round_down(A a, B b) {
  return a / b * b;
}

}  // namespace cuda
