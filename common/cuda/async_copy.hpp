/// \file
/// `cp.async`: copies from global to shared memory that run in the background.
/// They need `sm_80`.
#pragma once

#include "common/cuda/shared.hpp"

namespace workbook {

/// Starts to copy 16 aligned bytes. Unless `is_inside`, it reads nothing and
/// writes zeros.
__device__ inline void copy_async(void* to, const void* from, bool is_inside) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)),
                 "r"(is_inside ? 16 : 0)
               : "memory");
}

/// Makes a group of the copies that this thread has started since the last one.
__device__ inline void commit_copies() {
  asm volatile("cp.async.commit_group;" ::: "memory");
}

/// Waits for all this thread's groups but the newest `pending`. Other threads
/// may read the data only after a barrier as well.
template <int pending>
__device__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" : : "n"(pending) : "memory");
}

}  // namespace workbook
