// Atomic functions, fences, and loads and stores with cache hints.
// Threads run one at a time, so an atomic is a report followed by the plain operation.
#pragma once

#include <type_traits>

#include "sim/device.hpp"

namespace sim {

// The pointer alone decides the type, so that atomicAdd(unsigned_pointer, 1) compiles.
template <typename T>
using Operand = std::type_identity_t<T>;

template <typename T>
SIM_UNWATCHED T peek(const T* address) {
  return *address;
}

template <typename T>
SIM_UNWATCHED void poke(T* address, T value) {
  *address = value;
}

}  // namespace sim

// Defines an atomic function that stores `result`, an expression in `old` and `value`.
#define SIM_ATOMIC(name, scope, update, result)                                     \
  template <typename T>                                                             \
  SIM_INLINE T name(T* address, sim::Operand<T> value) {                            \
    sim::atomic_access(address, sizeof(T), sim::Scope::scope, sim::Update::update); \
    const T old = sim::peek(address);                                               \
    sim::poke<T>(address, result);                                                  \
    return old;                                                                     \
  }
#define SIM_ATOMIC_IN_EACH_SCOPE(name, update, result) \
  SIM_ATOMIC(name, device, update, result)             \
  SIM_ATOMIC(name##_block, block, update, result) SIM_ATOMIC(name##_system, device, update, result)

SIM_ATOMIC_IN_EACH_SCOPE(atomicAdd, combine, old + value)
SIM_ATOMIC_IN_EACH_SCOPE(atomicSub, combine, old - value)
SIM_ATOMIC_IN_EACH_SCOPE(atomicExch, exchange, value)
SIM_ATOMIC_IN_EACH_SCOPE(atomicMin, combine, value < old ? value : old)
SIM_ATOMIC_IN_EACH_SCOPE(atomicMax, combine, value > old ? value : old)
SIM_ATOMIC_IN_EACH_SCOPE(atomicInc, combine, old >= value ? 0 : old + 1)
SIM_ATOMIC_IN_EACH_SCOPE(atomicDec, combine, old == 0 || old > value ? value : old - 1)
SIM_ATOMIC_IN_EACH_SCOPE(atomicAnd, combine, (old & value))
SIM_ATOMIC_IN_EACH_SCOPE(atomicOr, combine, old | value)
SIM_ATOMIC_IN_EACH_SCOPE(atomicXor, combine, old ^ value)

template <typename T, sim::Scope scope = sim::Scope::device>
SIM_INLINE T atomicCAS(T* address, sim::Operand<T> expected, sim::Operand<T> value) {
  sim::atomic_access(address, sizeof(T), scope, sim::Update::compare_and_swap);
  const T old = sim::peek(address);
  if (old == expected) sim::poke(address, value);
  return old;
}

template <typename T>
SIM_INLINE T atomicCAS_block(T* address, sim::Operand<T> expected, sim::Operand<T> value) {
  return atomicCAS<T, sim::Scope::block>(address, expected, value);
}
#define atomicCAS_system atomicCAS

SIM_INLINE void __threadfence() { sim::fence(sim::Scope::device); }
SIM_INLINE void __threadfence_block() { sim::fence(sim::Scope::block); }
#define __threadfence_system __threadfence

// There is no cache here for the hints to steer.
template <typename T>
SIM_INLINE T __ldg(const T* address) {
  return *address;
}
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldcv __ldg
#define __ldlu __ldg

template <typename T>
SIM_INLINE void __stwb(T* address, sim::Operand<T> value) {
  *address = value;
}
#define __stcg __stwb
#define __stcs __stwb
#define __stwt __stwb
