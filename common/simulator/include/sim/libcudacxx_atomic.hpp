// The usual part of <cuda/atomic>, made of the atomic functions and fences that the simulator sees.
#pragma once

#include "sim/atomics.hpp"

namespace cuda::std {

enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst
};

}  // namespace cuda::std

namespace cuda {

using std::memory_order;
using enum std::memory_order;

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block };

SIM_INLINE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if (order < memory_order_release) return;
  sim::fence(scope == thread_scope_block ? sim::Scope::block : sim::Scope::device);
}

// Defines a member that applies the atomic function `function`, in the scope of the class.
#define SIM_ATOMIC_MEMBER(name, function)                                       \
  SIM_INLINE T name(T value, memory_order order = memory_order_seq_cst) const { \
    atomic_thread_fence(order, scope);                                          \
    return scope == thread_scope_block ? function##_block(address_, value)      \
                                       : function(address_, value);             \
  }

template <typename T, thread_scope scope = thread_scope_system>
class atomic_ref {
 public:
  explicit atomic_ref(T& object) : address_(&object) {}

  SIM_ATOMIC_MEMBER(fetch_add, atomicAdd)
  SIM_ATOMIC_MEMBER(fetch_sub, atomicSub)
  SIM_ATOMIC_MEMBER(fetch_min, atomicMin)
  SIM_ATOMIC_MEMBER(fetch_max, atomicMax)
  SIM_ATOMIC_MEMBER(exchange, atomicExch)

  SIM_INLINE T operator+=(T value) const { return fetch_add(value) + value; }
  SIM_INLINE T operator++() const { return fetch_add(1) + 1; }
  SIM_INLINE T operator++(int) const { return fetch_add(1); }

 private:
  T* address_;
};

#undef SIM_ATOMIC_MEMBER

}  // namespace cuda
