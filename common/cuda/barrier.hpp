/// \file
/// `mbarrier` and its fences. They need `sm_90`.
#pragma once

#include <cstdint>

#include "common/cuda/shared.hpp"

namespace workbook {

/// An `mbarrier`, which must be in shared memory. A *phase* ends when all the
/// expected threads have arrived and all the expected bytes have been copied.
/// Then the next phase begins.
class Barrier {
 public:
  /// Begins phase 0. Follow it with publish_barriers().
  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                 :
                 : "r"(shared_address(this)), "r"(arrivals)
                 : "memory");
  }

  /// Counts as one arrival.
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                 :
                 : "r"(shared_address(this))
                 : "memory");
  }

  /// Arrives, and makes the phase wait for copies of `bytes` more bytes.
  __device__ void arrive_and_expect(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :
                 : "r"(shared_address(this)), "r"(bytes)
                 : "memory");
  }

  /// Arrives at this barrier's twin in block `rank` of the cluster. It orders
  /// only this thread's earlier accesses to its own block's shared memory.
  __device__ void arrive_in_block(int rank) {
    asm volatile(
        "{ .reg .b32 twin;\n"
        "  mapa.shared::cluster.u32 twin, %0, %1;\n"
#if CUDART_VERSION >= 12080
        "  fence.release.sync_restrict::shared::cta.cluster;\n"
#else  // this one also waits for global memory, and is much slower
        "  fence.acq_rel.cluster;\n"
#endif
        "  mbarrier.arrive.relaxed.cluster.shared::cluster.b64 _, [twin]; }"
        :
        : "r"(shared_address(this)), "r"(rank)
        : "memory");
  }

  /// Waits for the end of phase number `phase`. The barrier knows only whether
  /// its phase is odd or even, so it must be in that phase or the next. Phase
  /// -1 has ended from the start.
  __device__ void wait(unsigned phase) {
    while (true) {
      unsigned has_ended = 0;
      asm volatile(
          "{ .reg .pred p;\n"
          "  mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;\n"
          "  selp.u32 %0, 1, 0, p; }"
          : "=r"(has_ended)
          : "r"(shared_address(this)), "r"(phase % 2)
          : "memory");
      if (has_ended != 0) return;
    }
  }

  /// The same, where other blocks of the cluster arrive too.
  __device__ void wait_across_blocks(unsigned phase) {
    while (true) {
      unsigned has_ended = 0;
      asm volatile(
          "{ .reg .pred p;\n"
          "  mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64"
          "    p, [%1], %2;\n"
          "  selp.u32 %0, 1, 0, p; }"
          : "=r"(has_ended)
          : "r"(shared_address(this)), "r"(phase % 2)
          : "memory");
      if (has_ended != 0) return;
    }
  }

 private:
  std::uint64_t state_;
};

/// Tensor copies and `wgmma` reach shared memory by another path than loads and
/// stores do: the *async proxy*. Barriers alone do not order the two paths. A
/// thread calls this between its own accesses and the barrier after them.
__device__ inline void fence_async_proxy() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// Makes this thread's new barriers visible to copies and to the cluster. Other
/// threads may use them after a barrier of the block or of the cluster.
__device__ inline void publish_barriers() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  fence_async_proxy();
}

}  // namespace workbook
