// The programs in hopper/.
#include "common/course/judge/machine.hpp"
#include "tests/programs/learner.hpp"

namespace {

struct Fault {
  const char* name;
  std::vector<const char*> parts;  // of the report: its words, and the code of its lines
};

sys::Outcome run_hopper(const Student& student, const std::string& name,
                        const sys::Command& more = {}) {
  sys::Command command{"run", student.catalog.root / "tests/programs/hopper" / name,
                       "-arch=sm_90a"};
  command.insert(command.end(), more.begin(), more.end());
  return student.workbook(command);
}

}  // namespace

TEST_CASE_METHOD(Student,
                 "each mistake with Hopper is reported at its lines, and its fix is clean") {
  const sys::Outcome fixed = run_hopper(*this, "faults.cu");
  INFO(fixed.output);
  REQUIRE(fixed.succeeded());
  const std::vector<Fault> faults{
      {"refill_after_loads",
       {"missing-proxy-fence", "load_box(", "own_element(Shared", "after its reads",
        "may work on a card"}},
      {"store_after_writes", {"missing-proxy-fence", "store_box(", "c) = 1", "after its writes"}},
      {"product_after_writes", {"missing-proxy-fence", "wgmma<", "c) = 1"}},
      {"wrong_parity",
       {"bulk-in-flight", "load_box(", "wait(is_fixed ? turn : 0)", "Check its parity"}},
      {"sums_before_wait", {"product-in-flight", "= sums[1][0]", "wgmma<", "wgmma.wait_group"}},
      {"refill_before_wait", {"product-in-flight", "load_box(", "wgmma<", "wgmma.wait_group"}},
      {"write_during_store",
       {"bulk-in-flight", "c) = 1", "store_box(", "cp.async.bulk.wait_group"}},
      {"end_during_store", {"bulk-in-flight", "store_box(", "may end while"}},
      {"too_few_bytes", {"barrier-bytes", "expects 4096 bytes", "bring 8192"}},
      {"too_many_bytes",
       {"deadlock", "full.wait(0)", "of shared", "parity 0", "0 arrivals and 1024 bytes"}},
      {"other_swizzle",
       {"tile-layout", "the 64-byte swizzle", "the 128-byte swizzle", "load_box("}},
      {"misaligned_tile", {"tile-layout", "16 bytes past a multiple of 128"}},
      {"greedy_registers", {"deadlock", "take_registers<232>", "setmaxnreg"}},
      {"full_register_file",
       {"deadlock", "take_registers<240>", "setmaxnreg",
        "barrier 1 (it needs 288 threads, and 256 have arrived)"}},
      {"library_barrier", {"deadlock", "arrive_and_wait", "1 arrival and 0 bytes"}},
      {"last_arrival", {"cluster-lifetime", "arrive_in_block", "may have ended"}},
      {"shifted_warpgroup", {"deadlock", "wgmma_fence()", "the rest of its warpgroup"}},
      {"unequal_loops", {"deadlock", "full.wait(turn)", "parity 1", "8192 bytes"}},
      {"busy_receiver", {"bulk-in-flight", "multicast_box(", "every block that receives"}},
      {"not_started", {"cluster-lifetime", "&inbox) = 1", "may not have started"}},
      {"not_arrived", {"race-in-cluster", "&inbox) = 1", "stays ? block_rank()"}},
      {"has_ended", {"cluster-lifetime", "stays ? block_rank()", "may have ended"}},
      {"lone_poll", {"cluster-lifetime", "&inbox) = 2", "may not have started"}},
      {"unequal_counts", {"race", "barrier.init("}},
      {"early_grid",
       {"early-launch", "*= 2", "out[threadIdx.x] = 1", "cudaGridDependencySynchronize"}}};
  for (const auto& [name, parts] : faults) {
    INFO(name);
    const sys::Outcome outcome = run_hopper(*this, "faults.cu", {"--", name});
    CHECK(outcome.code == 1);
    for (const char* part : parts) CHECK_THAT(outcome.output, ContainsSubstring(part));
  }
}

TEST_CASE_METHOD(Student, "Hopper's products and copies are right on the simulator") {
  for (const char* name : {"products.cu", "copies.cu", "idioms.cu"}) {
    const sys::Outcome outcome = run_hopper(*this, name);
    INFO(outcome.output);
    CHECK(outcome.succeeded());
  }
}

TEST_CASE_METHOD(Student, "Hopper's products and copies are right on a GPU") {
  const tool::Machine machine = tool::examine_machine(catalog.tools);
  if (!machine.gpu_works || machine.architecture != "90") SKIP("this needs an H100 or an H200");
  for (const char* name : {"products.cu", "copies.cu", "idioms.cu", "faults.cu"}) {
    const sys::Outcome outcome = run_hopper(*this, name, {"--gpu"});
    INFO(outcome.output);
    CHECK(outcome.succeeded());
  }
}

TEST_CASE_METHOD(Learner, "a hazard in an inlined function is reported once, with its call") {
  const sys::Outcome outcome =
      run(R"(__device__ __forceinline__ void put(int* at) { *at = threadIdx.x; }
      __global__ void race() {
        __shared__ int value;
        put(&value);
        __syncthreads();
        printf("%d", value / 64);
      }
      int main() { race<<<1, 32>>>(); cudaDeviceSynchronize(); })");
  CHECK(outcome.output.find("HAZARD") == outcome.output.rfind("HAZARD"));
  CHECK_THAT(outcome.output, ContainsSubstring("called from main.cu:6"));
}

// Right code may swizzle by address, as CUTLASS does.
TEST_CASE_METHOD(Learner, "a store from a shifted tile is suspected only if the program fails") {
  write("main.cu", R"(#include "common/cuda/wgmma.hpp"
      using namespace workbook;
      using Tile = Box<__half, 64>;
      __global__ void store(const __grid_constant__ CUtensorMap map) {
        __shared__ __align__(1024) char bytes[sizeof(Tile) + 128];
        for (int i = threadIdx.x; i < sizeof bytes; i += blockDim.x) bytes[i] = 0;
        fence_async_proxy();
        __syncthreads();
        Sums sums[8] = {};
        wgmma_fence(sums);
        wgmma<Layout::n_by_k>(sums, FragmentA{}, describe(*reinterpret_cast<Tile*>(bytes), 0, 0));
        wgmma_commit();
        wgmma_wait<0>(sums);
        if (threadIdx.x == 0) store_box(*reinterpret_cast<Tile*>(bytes + 128), map, {0, 0});
        wait_for_stores<0>();
      }
      int main(int count, char**) {
        __half* matrix;
        cudaMalloc(&matrix, sizeof(Tile));
        store<<<1, 128>>>(tensor_map<64>(matrix, 64, 64));
        cudaFree(matrix);
        return count - 1;
      })");
  CHECK(script("run main.cu -arch=sm_90a").output.empty());
  CHECK_THAT(script("run main.cu -arch=sm_90a -- fail").output,
             ContainsSubstring("possible cause") &&
                 ContainsSubstring("128 bytes past a multiple of 1024"));
}
