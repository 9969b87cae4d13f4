// One kernel with every form of bulk copy, tensor copy, st.async and red.async.
#include "common/cuda/barrier.hpp"
#include "common/cuda/cluster.hpp"
#include "tests/runtime/questions/hopper/kernels.hpp"

namespace questions {
namespace {

using namespace workbook;

// clang-format off
#define TILE "[%0]"
#define FULL "[%1]"
#define BOX_1 "[%2, {%3}]"
#define BOX_2 "[%2, {%3, %4}]"
#define BOX_3 "[%2, {%3, %4, %5}]"
#define BOX_4 "[%2, {%3, %4, %5, %6}]"
#define BOX_5 "[%2, {%3, %4, %5, %6, %7}]"
#define OUTSIDE "[%8]"
#define BYTES "%9"
#define RECEIVERS "%10"
#define OUTBOX "[%11]"
#define NEXT_TILE "[%12]"
#define NEXT_FULL "[%13]"
#define WORD "%14"
#define WORDS_2 "{%14, %15}"
#define WORDS_4 "{%14, %15, %16, %17}"
#define LONG "%18"
#define LONGS_2 "{%18, %19}"
#define COUNTED ".mbarrier::complete_tx::bytes"

// Each of these gives X a name, the threads that run the instruction, and its text.
#define LOAD(X, n) X("load." #n "d", is_first, "cp.async.bulk.tensor." #n "d.shared::cluster.global" COUNTED " " TILE ", " BOX_##n ", " FULL)
#define STORE(X, n) X("store." #n "d", is_first, "cp.async.bulk.tensor." #n "d.global.shared::cta.bulk_group " BOX_##n ", " TILE)
#define REDUCE(X, n, how) X(how "." #n "d", is_first, "cp.reduce.async.bulk.tensor." #n "d.global.shared::cta." how ".bulk_group " BOX_##n ", " TILE)
#define BULK(X, how) X("bulk." how, is_first, "cp.reduce.async.bulk.global.shared::cta.bulk_group." how " " OUTSIDE ", " TILE ", " BYTES)
#define SEND(X, how) X("send." how, is_leader, "cp.reduce.async.bulk.shared::cluster.shared::cta" COUNTED "." how " " NEXT_TILE ", " OUTBOX ", " BYTES ", " NEXT_FULL)
#define ST(X, how, value) X("st." how, true, "st.async.weak.shared::cluster" COUNTED "." how " " NEXT_TILE ", " value ", " NEXT_FULL)
#define RED(X, how, value) X("red." how, true, "red.async.relaxed.cluster.shared::cluster" COUNTED "." how " " NEXT_TILE ", " value ", " NEXT_FULL)
#define RANK(X, n) LOAD(X, n) STORE(X, n) REDUCE(X, n, "add")
#define ON_WORDS(X, how) BULK(X, how) SEND(X, how) RED(X, how, WORD)

#define INSTRUCTIONS(X) \
  RANK(X, 1) RANK(X, 2) RANK(X, 3) RANK(X, 4) RANK(X, 5) \
  REDUCE(X, 2, "min") REDUCE(X, 2, "max") REDUCE(X, 2, "inc") REDUCE(X, 2, "dec") \
  REDUCE(X, 2, "and") REDUCE(X, 2, "or") REDUCE(X, 2, "xor") \
  X("multicast.2d", is_first, "cp.async.bulk.tensor.2d.shared::cluster.global" COUNTED ".multicast::cluster " TILE ", " BOX_2 ", " FULL ", " RECEIVERS) \
  X("multicast", is_first, "cp.async.bulk.shared::cluster.global" COUNTED ".multicast::cluster " TILE ", " OUTSIDE ", " BYTES ", " FULL ", " RECEIVERS) \
  X("load", is_first, "cp.async.bulk.shared::cluster.global" COUNTED " " TILE ", " OUTSIDE ", " BYTES ", " FULL) \
  X("store", is_first, "cp.async.bulk.global.shared::cta.bulk_group " OUTSIDE ", " TILE ", " BYTES) \
  X("send", is_leader, "cp.async.bulk.shared::cluster.shared::cta" COUNTED " " NEXT_TILE ", " OUTBOX ", " BYTES ", " NEXT_FULL) \
  ON_WORDS(X, "add.u32") ON_WORDS(X, "add.s32") ON_WORDS(X, "inc.u32") ON_WORDS(X, "dec.u32") \
  ON_WORDS(X, "min.u32") ON_WORDS(X, "min.s32") ON_WORDS(X, "max.u32") ON_WORDS(X, "max.s32") \
  ON_WORDS(X, "and.b32") ON_WORDS(X, "or.b32") ON_WORDS(X, "xor.b32") \
  BULK(X, "add.u64") SEND(X, "add.u64") RED(X, "add.u64", LONG) \
  BULK(X, "min.u64") BULK(X, "min.s64") BULK(X, "max.u64") BULK(X, "max.s64") \
  BULK(X, "and.b64") BULK(X, "or.b64") BULK(X, "xor.b64") BULK(X, "add.f32") BULK(X, "add.f64") \
  BULK(X, "add.noftz.f16") BULK(X, "min.f16") BULK(X, "max.f16") \
  BULK(X, "add.noftz.bf16") BULK(X, "min.bf16") BULK(X, "max.bf16") \
  ST(X, "b32", WORD) ST(X, "v2.b32", WORDS_2) ST(X, "v4.b32", WORDS_4) ST(X, "b64", LONG) ST(X, "v2.b64", LONGS_2)

#define NAME(name, runs, text) name,
#define RUN(name, runs, text) \
  if (index-- == 0 && (runs)) { \
    asm volatile(text ";" : : \
        "r"(shared_address(tile) + copy.tile_offset), "r"(shared_address(&full)), "l"(&copy.map), \
        "r"(copy.corner[0]), "r"(copy.corner[1]), "r"(copy.corner[2]), "r"(copy.corner[3]), "r"(copy.corner[4]), \
        "l"(__cvta_generic_to_global(copy.outside)), "r"(copy.bytes), "h"(copy.receivers), "r"(shared_address(outbox)), \
        "r"(in_next(tile) + slot), "r"(in_next(&full)), "r"(own[0]), "r"(own[1]), "r"(own[2]), "r"(own[3]), \
        "l"(std::uint64_t{own[1]} << 32 | own[0]), "l"(std::uint64_t{own[3]} << 32 | own[2]) : "memory"); \
  }
// clang-format on

__device__ unsigned in_next(const void* own) {
  unsigned twin = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(twin)
      : "r"(shared_address(own)), "r"((block_rank() + 1) % gridDim.x));
  return twin;
}

// Gives up in the end, so that a wrong count of bytes cannot hang a card.
__device__ bool completes(Barrier& full) {
  unsigned has_ended = 0;
  for (int tries = 0; tries < 1 << 20 && has_ended == 0; ++tries) {
    asm volatile(
        "{ .reg .pred p;\n"
        "  mbarrier.test_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], 0;\n"
        "  selp.u32 %0, 1, 0, p; }"
        : "=r"(has_ended)
        : "r"(shared_address(&full))
        : "memory");
  }
  return has_ended != 0;
}

__global__ void run(const __grid_constant__ Copy copy, int index) {
  constexpr int words = tile_bytes / sizeof(unsigned);
  __shared__ __align__(1024) unsigned tile[words];
  __shared__ __align__(16) unsigned outbox[words];
  __shared__ Barrier full;
  const bool is_leader = threadIdx.x == 0;
  const bool is_first = is_leader && blockIdx.x == 0;
  unsigned* saved = reinterpret_cast<unsigned*>(copy.tiles) + blockIdx.x * words;
  for (int i = threadIdx.x; i < words; i += copy_threads) {
    tile[i] = saved[i];
    outbox[i] = copy.outboxes == nullptr
                    ? 0
                    : reinterpret_cast<const unsigned*>(copy.outboxes)[blockIdx.x * words + i];
  }
  if (is_leader) {
    full.init(1);
    full.arrive_and_expect((copy.receivers >> blockIdx.x & 1) != 0 ? copy.bytes : 0);
  }
  publish_barriers();
  sync_cluster();

  // In st.async and red.async, each thread sends an equal part of the bytes.
  const unsigned slot = threadIdx.x * (copy.bytes / copy_threads);
  const unsigned first = slot / sizeof(unsigned);
  const unsigned own[] = {outbox[first], outbox[first + 1], outbox[first + 2], outbox[first + 3]};
  INSTRUCTIONS(RUN)
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  const bool has_all = completes(full);
  sync_cluster();
  for (int i = threadIdx.x; i < words; i += copy_threads) saved[i] = tile[i];
  if (is_leader && !has_all) saved[words - 1] = 0xdead;
}

}  // namespace

std::span<const char* const> copy_instructions() {
  static constexpr const char* names[] = {INSTRUCTIONS(NAME)};
  return names;
}

const void* const copy_kernel = reinterpret_cast<const void*>(run);

}  // namespace questions
