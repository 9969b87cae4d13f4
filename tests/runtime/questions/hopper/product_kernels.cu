// One kernel for each form of wgmma.
#include "common/cuda/wgmma.hpp"
#include "tests/runtime/questions/hopper/kernels.hpp"

namespace questions {
namespace {

using namespace workbook;

// Fills shared memory, and makes the descriptors point into it.
__device__ void set_up(Product& product) {
  __shared__ __align__(1024) uint4 image[image_bytes / sizeof(uint4)];
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < image_bytes / sizeof(uint4); i += warpgroup_threads)
    image[i] = reinterpret_cast<const uint4*>(product.image)[i];
  fence_async_proxy();
  __syncthreads();
  product.a += shared_address(image) / 16;
  product.b += shared_address(image) / 16;
}

template <int registers, typename Multiply>
__device__ void with_sums(Product product, Multiply multiply) {
  set_up(product);
  unsigned* own = reinterpret_cast<unsigned*>(product.sums) + threadIdx.x * registers;
  unsigned sums[16] = {};
  for (int i = 0; i < registers; ++i) sums[i] = own[i];
  multiply(product, reinterpret_cast<const uint4*>(product.fragments)[threadIdx.x], sums);
  for (int i = 0; i < registers; ++i) own[i] = sums[i];
}

__global__ void widest(Product product) {
  set_up(product);
  Sums* own = reinterpret_cast<Sums*>(product.sums) + threadIdx.x * 32;
  Sums sums[32];
#pragma unroll
  for (int i = 0; i < 128; ++i) sums[i / 4][i % 4] = own[i / 4][i % 4];
  wgmma_fence(sums);
  wgmma(sums, Descriptor{product.a}, Descriptor{product.b});
  wgmma_commit();
  wgmma_wait<0>(sums);
#pragma unroll
  for (int i = 0; i < 128; ++i) own[i / 4][i % 4] = sums[i / 4][i % 4];
}

// clang-format off
#define SUMS_2 "%0, %1"
#define SUMS_4 SUMS_2 ", %2, %3"
#define SUMS_8 SUMS_4 ", %4, %5, %6, %7"
#define SUMS_12 SUMS_8 ", %8, %9, %10, %11"
#define SUMS_16 SUMS_12 ", %12, %13, %14, %15"
#define SHARED "%16"
#define REGISTERS "{%19, %20, %21, %22}"
#define FOUR(i) "+r"(d[i]), "+r"(d[(i) + 1]), "+r"(d[(i) + 2]), "+r"(d[(i) + 3])

// Each row has the types, n, the registers of the sums, the variant's name, and then the
// instruction's k, its A and its last operands.
#define FORMS(X)                                                                      \
  X(f32, f16, f16, 32, 16, , "k16", SHARED, ", 1, 1, 0, 0")                           \
  X(f32, f16, f16, 32, 16, transposed_a, "k16", SHARED, ", 1, 1, 1, 0")               \
  X(f32, f16, f16, 32, 16, transposed_b, "k16", SHARED, ", 1, 1, 0, 1")               \
  X(f32, f16, f16, 32, 16, negated_a, "k16", SHARED, ", -1, 1, 0, 0")                 \
  X(f32, f16, f16, 32, 16, negated_both, "k16", SHARED, ", -1, -1, 0, 0")             \
  X(f32, f16, f16, 32, 16, registers, "k16", REGISTERS, ", 1, 1, 0")                  \
  X(f32, f16, f16, 8, 4, narrow, "k16", SHARED, ", 1, 1, 0, 0")                       \
  X(f32, f16, f16, 24, 12, registers_transposed_b, "k16", REGISTERS, ", -1, 1, 1")    \
  X(f16, f16, f16, 32, 8, , "k16", SHARED, ", 1, 1, 0, 0")                            \
  X(f16, f16, f16, 64, 16, transposed_both, "k16", SHARED, ", 1, 1, 1, 1")            \
  X(f16, f16, f16, 8, 2, registers, "k16", REGISTERS, ", 1, -1, 0")                   \
  X(f32, bf16, bf16, 32, 16, , "k16", SHARED, ", 1, 1, 0, 0")                         \
  X(f32, bf16, bf16, 32, 16, transposed_both, "k16", SHARED, ", 1, -1, 1, 1")         \
  X(f32, bf16, bf16, 16, 8, registers, "k16", REGISTERS, ", 1, 1, 0")                 \
  X(f32, tf32, tf32, 32, 16, , "k8", SHARED, ", 1, 1")                                \
  X(f32, tf32, tf32, 24, 12, registers, "k8", REGISTERS, ", -1, 1")                   \
  X(f32, e4m3, e4m3, 32, 16, , "k32", SHARED, ", 1, 1")                               \
  X(f32, e4m3, e5m2, 32, 16, , "k32", SHARED, ", 1, 1")                               \
  X(f32, e5m2, e4m3, 32, 16, , "k32", SHARED, ", 1, 1")                               \
  X(f32, e5m2, e5m2, 32, 16, , "k32", SHARED, ", 1, 1")                               \
  X(f32, e4m3, e5m2, 16, 8, registers, "k32", REGISTERS, ", 1, -1")                   \
  X(f16, e4m3, e4m3, 32, 8, , "k32", SHARED, ", 1, 1")                                \
  X(f16, e5m2, e5m2, 32, 8, , "k32", SHARED, ", 1, 1")                                \
  X(f16, e5m2, e4m3, 16, 4, registers, "k32", REGISTERS, ", -1, 1")                   \
  X(s32, s8, s8, 32, 16, , "k32", SHARED, "")                                         \
  X(s32, u8, u8, 8, 4, narrow, "k32", SHARED, "")                                     \
  X(s32, s8, u8, 24, 12, registers, "k32", REGISTERS, "")                             \
  X(s32, s8, s8, 32, 16, satfinite, "k32.satfinite", SHARED, "")                      \
  X(s32, u8, s8, 16, 8, registers_satfinite, "k32.satfinite", REGISTERS, "")

#define KERNEL(sum, left, right, n, count, variant, k, source, flags)                           \
  __global__ void sum##_##left##_##right##_##variant##n(Product given) {                        \
    with_sums<count>(given, [](const Product& product, uint4 a, unsigned (&d)[16]) {            \
      asm volatile(                                                                             \
          "{ .reg .pred p; setp.ne.u32 p, %18, 0; wgmma.fence.sync.aligned;\n"                  \
          "  wgmma.mma_async.sync.aligned.m64n" #n k "." #sum "." #left "." #right              \
          "    {" SUMS_##count "}, " source ", %17, p" flags ";\n"                              \
          "  wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"               \
          : FOUR(0), FOUR(4), FOUR(8), FOUR(12)                                                 \
          : "l"(product.a), "l"(product.b), "r"(int{product.accumulates}),                      \
            "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w)                                              \
          : "memory");                                                                          \
    });                                                                                         \
  }
#define ROW(sum, left, right, n, count, variant, ...) \
  {#sum, #left, #right, n, #variant, sum##_##left##_##right##_##variant##n},
// clang-format on

FORMS(KERNEL)

}  // namespace

std::span<const ProductForm> product_forms() {
  static const ProductForm forms[] = {FORMS(ROW){"f32", "f16", "f16", 256, "widest", widest}};
  return forms;
}

}  // namespace questions
