// What the rewriter turns kernels and variables into.
#pragma once

#include <type_traits>
#include <typeinfo>

#include "sim/device.hpp"

namespace sim {

constexpr int launch_bounds(int max_block_size = 1024, int /*blocks*/ = 0, int /*cluster*/ = 0) {
  return max_block_size;
}

template <typename Body>
void run_thread(void* arguments) {
  (*static_cast<Body*>(arguments))();
}

template <typename Body>
SIM_INLINE void prepare(const char* name, int max_block_size, const Body& body) {
  stage({name, typeid(Body).name(), max_block_size, run_thread<Body>, &body, sizeof body});
}

template <typename T>
inline constexpr Layout layout{sizeof(T),
                               sizeof(std::remove_all_extents_t<T>),
                               std::rank_v<T> <= 3 ? std::rank_v<T> : 0,
                               {std::extent_v<T, 0>, std::extent_v<T, 1>, std::extent_v<T, 2>}};

template <typename T>
T& shared(const char* name) {
  return *static_cast<T*>(shared_memory(name, layout<T>));
}

template <typename T>
T& dynamic_shared() {
  return *static_cast<T*>(dynamic_shared_memory());
}

template <typename T>
T& device_variable(const char* name, T& initial, bool managed) {
  return *static_cast<T*>(variable_memory(name, &initial, layout<T>, managed));
}

}  // namespace sim
