/// \file
/// A ring of buffers between a producer and its consumers, and a way out for
/// their results. They need `sm_90`.
#pragma once

#include "common/cuda/mma.hpp"
#include "common/cuda/tensor_copy.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

/// A ring of `count` stages in shared memory. One thread fills them by tensor
/// copies, and whole warps use them. Both sides count their *turns* from 0.
/// Turn `t` uses stage `t % count`, in phase `t / count` of its two barriers.
///
/// If `blocks` is more than 1, the producers of a cluster multicast into each
/// other's rings. A stage is then free only when it is free in every block.
template <typename Stage, int count, int blocks = 1>
class Ring {
 public:
  /// One thread calls it, and then publish_barriers().
  __device__ void init(int consumer_warps) {
    for (Barrier& full : full_) full.init(1);
    for (Barrier& empty : empty_) empty.init(consumer_warps * blocks);
  }

  /// The producer waits for a free stage, and calls `copy(stage, barrier)` to
  /// start the copies that fill it.
  template <typename Copy>
  __device__ void fill(unsigned turn, Copy copy) {
    wait_until_free(turn);
    full_[turn % count].arrive_and_expect(sizeof(Stage));
    copy(stages_[turn % count], full_[turn % count]);
  }

  /// The producer waits until all its `turns` have been released. In a cluster
  /// it must, because a block may not end while others still arrive at its
  /// barriers.
  __device__ void drain(unsigned turns) {
    for (int i = 0; i < count; ++i) wait_until_free(turns + i);
  }

  /// A consumer waits until every byte of a stage has arrived.
  __device__ Stage& acquire(unsigned turn) {
    full_[turn % count].wait(turn / count);
    return stages_[turn % count];
  }

  /// A consumer warp has finished with a stage. Products that read it need
  /// their wait first, and loads need fence_async_proxy().
  __device__ void release(unsigned turn) {
    __syncwarp();  // one lane speaks for them all
    const int lane = threadIdx.x % warp_size;
    if constexpr (blocks == 1) {
      if (lane == 0) empty_[turn % count].arrive();
    } else {
      if (lane < blocks) empty_[turn % count].arrive_in_block(lane);
    }
  }

 private:
  __device__ void wait_until_free(unsigned turn) {
    const unsigned last_phase = turn / count - 1;
    if constexpr (blocks == 1) {
      empty_[turn % count].wait(last_phase);
    } else {
      empty_[turn % count].wait_across_blocks(last_phase);
    }
  }

  Stage stages_[count];
  Barrier full_[count];
  Barrier empty_[count];
};

/// A warp's way out for 16 rows of sums. It is in shared memory.
class Outbox {
 public:
  /// The rows that the tensor map's boxes must have.
  static constexpr int rows = 16;

  /// Rounds `sums` to halves, and starts to store them from `corner` on. A
  /// whole warp calls it.
  template <int count>
  __device__ void send(const Sums (&sums)[count], const CUtensorMap& map,
                       Corner corner) {
    constexpr int in_box = Box<__half, rows>::columns / 8;  // fragments
    constexpr int used = count == in_box ? 1 : 2;           // boxes, in turn
    static_assert(count % (used * in_box) == 0);
    const unsigned lane = threadIdx.x % warp_size;
#pragma unroll
    for (int first = 0; first < count; first += in_box) {
      auto& box = boxes_[first / in_box % used];
      if (lane == 0) wait_for_stores<used - 1>();
      __syncwarp();  // the last store from this box has read it
#pragma unroll
      for (int j = 0; j < in_box; j += 2) {
        store_matrices(box.at(lane % 16, 8 * (j + lane / 16)),
                       round_sums(sums[first + j], sums[first + j + 1]));
      }
      fence_async_proxy();
      __syncwarp();  // the store reads what all the lanes wrote
      if (lane == 0) {
        store_box(box, map,
                  {corner.row, corner.column + 8 * first, corner.matrix});
      }
    }
  }

  /// The warp calls it before it ends.
  __device__ void finish() const {
    if (threadIdx.x % warp_size == 0) wait_for_stores<0>();
  }

 private:
  Box<__half, rows> boxes_[2];
};

}  // namespace workbook
