// Bulk copies, tensor copies and clusters, through libcu++ and cooperative groups where they can
// be.
#include <cooperative_groups.h>

#include <cuda/barrier>

#include "../right/expect.hpp"
#include "common/cuda/tensor_copy.hpp"

using namespace workbook;
namespace cg = cooperative_groups;

// A tensor of 10 by 3 by 5 by 2 by 2 numbers, with rows of 12 in memory.
constexpr cuuint64_t sizes[] = {10, 3, 5, 2, 2};
constexpr cuuint64_t strides[] = {48, 144, 720, 1440};
constexpr int elements = 720;

struct BoxShape {
  cuuint32_t sides[5];
  cuuint32_t steps[5];
  CUtensorMapSwizzle swizzle;
};

CUresult encode(CUtensorMap& map, int* tensor, const BoxShape& box) {
  return cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 5, tensor, sizes, strides,
                                box.sides, box.steps, CU_TENSOR_MAP_INTERLEAVE_NONE, box.swizzle,
                                CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

// Loads the box at (4, 0, 1, 0, 1), shows how it lies in shared memory, and adds it to the tensor.
__global__ void load_and_add(const __grid_constant__ CUtensorMap map, int count, int* seen) {
  __shared__ __align__(1024) int tile[1024];
  __shared__ Barrier full;
  full.init(1);
  publish_barriers();
  full.arrive_and_expect(count * 4);
  asm volatile(
      "cp.async.bulk.tensor.5d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], [%1, "
      "{4, 0, 1, 0, 1}], [%2];"
      :
      : "r"(shared_address(tile)), "l"(&map), "r"(shared_address(&full))
      : "memory");
  full.wait(0);
  for (int i = 0; i < count; ++i) seen[i] = tile[i];
  asm volatile(
      "cp.reduce.async.bulk.tensor.5d.global.shared::cta.add.tile.bulk_group [%1, {4, 0, 1, 0, "
      "1}], [%0];\n"
      "cp.async.bulk.commit_group;"
      :
      : "r"(shared_address(tile)), "l"(&map)
      : "memory");
  wait_for_stores<0>();
}

void check_box(CUtensorMapSwizzle swizzle, unsigned step) {
  const int width = swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ? 8 : 4 << swizzle;
  const int layers = 2;
  const BoxShape box{{unsigned(width), 4, layers * step, 2, 1}, {1, 1, step, 1, 1}, swizzle};
  const int count = width * 4 * layers * 2;
  int* tensor = managed<int>(elements);
  int* seen = managed<int>(count);
  for (int i = 0; i < elements; ++i) tensor[i] = i;
  CUtensorMap map;
  EXPECT(encode(map, tensor, box) == CUDA_SUCCESS);
  load_and_add<<<1, 1>>>(map, count, seen);
  finish();

  int doubled = 0;
  for (int i = 0; i < count; ++i) {
    const int x = 4 + i % width;
    const int y = i / width % 4;
    const int z = 1 + i / width / 4 % layers * int(step);
    const int source = x + 12 * y + 36 * z + 180 * (i / width / 4 / layers) + 360;
    const bool is_inside = x < 10 && y < 3;
    EXPECT(seen[i ^ (i / 32 % (1 << swizzle) * 4)] == (is_inside ? source : 0));
    if (is_inside) EXPECT(tensor[source] == 2 * source);
    doubled += is_inside ? 1 : 0;
  }
  for (int i = 0; i < elements; ++i) doubled -= tensor[i] != i ? 1 : 0;
  EXPECT(doubled == 0);
}

// On sm_90 this is a bulk copy.
__global__ void copy_with_library(const int4* in, int4* out) {
  __shared__ int4 staged[64];
  auto& barrier = in_shared_memory<cuda::barrier<cuda::thread_scope_block>>();
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, 64);
  block.sync();
  for (int turn = 0; turn < 2; ++turn) {
    cuda::memcpy_async(block, staged, in + 64 * turn, cuda::aligned_size_t<16>(sizeof staged),
                       barrier);
    barrier.arrive_and_wait();
    out[64 * turn + threadIdx.x] = staged[63 - threadIdx.x];
    block.sync();
  }
}

// Each block sends the next one a copy of its array, and a word by st.async.
__global__ void __cluster_dims__(2, 2) pass_round(int* out) {
  __shared__ int4 own;
  __shared__ int4 inbox;
  __shared__ int word;
  __shared__ int visitors;
  __shared__ Barrier full;
  const cg::cluster_group cluster = cg::this_cluster();
  const int rank = int(cluster.block_rank());
  own = {rank, 0, 0, 0};
  visitors = 0;
  full.init(1);
  publish_barriers();
  full.arrive_and_expect(sizeof inbox + sizeof word);
  cluster.sync();

  const auto in_next = [&](auto* variable) {
    unsigned twin = 0;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(twin)
        : "r"(shared_address(variable)), "r"((rank + 1) % 4));
    return twin;
  };
  asm volatile(
      "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];"
      :
      : "r"(in_next(&inbox)), "r"(shared_address(&own)), "r"(in_next(&full))
      : "memory");
  asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];"
               :
               : "r"(in_next(&word)), "r"(10 * rank), "r"(in_next(&full))
               : "memory");
  atomicAdd(cluster.map_shared_rank(&visitors, 0), 100);
  full.wait_across_blocks(0);
  cluster.sync();
  out[blockIdx.y * gridDim.x + blockIdx.x] = inbox.x + word + visitors;
}

__global__ void add_pairs(float2* total) { atomicAdd(total, {1, 2}); }

__global__ void combine_pairs(unsigned* values) {
  const unsigned a = values[0];
  const unsigned b = values[1];
  values[0] = __vadd2(a, b);
  values[1] = __vimax_s16x2_relu(a, b);
  values[2] = __vimin3_u16x2(a, b, b);
  values[3] = __vimin_s32_relu(int(a), int(b));
}

int main() {
  check_box(CU_TENSOR_MAP_SWIZZLE_NONE, 1);
  check_box(CU_TENSOR_MAP_SWIZZLE_NONE, 2);
  check_box(CU_TENSOR_MAP_SWIZZLE_32B, 1);
  check_box(CU_TENSOR_MAP_SWIZZLE_64B, 1);
  check_box(CU_TENSOR_MAP_SWIZZLE_128B, 1);

  int4* packs = managed<int4>(256);
  for (int i = 0; i < 128; ++i) packs[i].x = i;
  copy_with_library<<<1, 64>>>(packs, packs + 128);
  finish();
  for (int i = 0; i < 128; ++i) EXPECT(packs[128 + i].x == (i ^ 63));

  int* out = managed<int>(8);
  pass_round<<<dim3(4, 2), 1>>>(out);
  finish();
  constexpr int expected[] = {433, 0, 433, 0, 11, 22, 11, 22};
  for (int i = 0; i < 8; ++i) EXPECT(out[i] == expected[i]);

  unsigned* pairs = managed<unsigned>(4);
  pairs[0] = 0xfffe'0005;
  pairs[1] = 0xfff0'ffff;
  combine_pairs<<<1, 1>>>(pairs);
  finish();
  EXPECT(pairs[0] == 0xffee'0004 && pairs[1] == 5 && pairs[2] == 0xfff0'0005 && pairs[3] == 0);

  float2* total = managed<float2>(1);
  add_pairs<<<2, 32>>>(total);
  finish();
  EXPECT(total->x == 64 && total->y == 128);
}
