#include "common/cuda/cluster.hpp"
#include "common/cuda/shared.hpp"
#include "tests/runtime/questions/hopper/kernels.hpp"

namespace questions {
namespace {

using namespace workbook;

#define READ(name) asm("mov.u32 %0, %%" name ";" : "=r"(*out++))
#define READ_AXES(name) \
  READ(name ".x");      \
  READ(name ".y");      \
  READ(name ".z")
#define TEST(text, ...) \
  asm("{ .reg .pred p; " text "; selp.u32 %0, 1, 0, p; }" : "=r"(*out++) : __VA_ARGS__)

__global__ void find_place(unsigned* out) {
  __shared__ int variable;
  out += ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * words_of_block;
  READ_AXES("clusterid");
  READ_AXES("nclusterid");
  READ_AXES("cluster_ctaid");
  READ_AXES("cluster_nctaid");
  READ("cluster_ctarank");
  READ("cluster_nctarank");
  TEST("mov.pred p, %%is_explicit_cluster", "n"(0));

  // PTX does not say how an address names a block, so the addresses themselves are not shown.
  const unsigned next = (block_rank() + 1) % __clusterSizeInBlocks();
  const unsigned own = shared_address(&variable);
  const int* generic = in_block(int(next), &variable);
  unsigned twin = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(twin) : "r"(own), "r"(next));
  asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(*out++) : "r"(own));
  asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(*out++) : "r"(twin));
  asm("getctarank.u64 %0, %1;" : "=r"(*out++) : "l"(generic));
  TEST("isspacep.shared p, %1", "l"(generic));
  TEST("isspacep.shared::cluster p, %1", "l"(generic));
}

__global__ void in_any_cluster() {}
__global__ void __cluster_dims__(2) in_pairs() {}
#ifdef __clang__  // which only lints this file, and does not accept the empty list
__global__ void in_given_cluster() {}
#else
__global__ void __cluster_dims__() in_given_cluster() {}
#endif
__global__ void __launch_bounds__(1024, 1, 4) in_up_to_four() {}

}  // namespace

const void* const place_kernel = reinterpret_cast<const void*>(find_place);
const void* const free_kernel = reinterpret_cast<const void*>(in_any_cluster);
const void* const pair_kernel = reinterpret_cast<const void*>(in_pairs);
const void* const explicit_kernel = reinterpret_cast<const void*>(in_given_cluster);
const void* const up_to_four_kernel = reinterpret_cast<const void*>(in_up_to_four);

}  // namespace questions
