#include "common/simulator/include/occupancy.hpp"

#include <cuda_occupancy.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <string>

using namespace sim::hardware;

namespace {

cudaOccResult ask_nvidia(const Architecture& architecture, int block_size, std::size_t shared_bytes,
                         int registers) {
  cudaOccDeviceProp card;
  card.computeMajor = architecture.number / 10;
  card.computeMinor = architecture.number % 10;
  card.maxThreadsPerBlock = 1024;
  card.maxThreadsPerMultiprocessor = architecture.most_threads;
  card.regsPerBlock = card.regsPerMultiprocessor = 65'536;
  card.warpSize = 32;
  card.numSms = 1;
  card.sharedMemPerBlock = 48 << 10;
  card.sharedMemPerMultiprocessor = static_cast<std::size_t>(architecture.shared_bytes);
  card.reservedSharedMemPerBlock = architecture.number >= 80 ? 1024 : 0;
  card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor - card.reservedSharedMemPerBlock;

  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = card.maxThreadsPerBlock;
  kernel.numRegs = registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = shared_bytes;
  kernel.numBlockBarriers = 1;

  const cudaOccDeviceState state;
  cudaOccResult result{};
  REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state, block_size,
                                                  shared_bytes) == CUDA_OCC_SUCCESS);
  return result;
}

std::string first_cause(unsigned factors) {
  if ((factors & OCC_LIMIT_WARPS) != 0) return "warps";
  if ((factors & OCC_LIMIT_REGISTERS) != 0) return "registers";
  return (factors & OCC_LIMIT_SHARED_MEMORY) != 0 ? "shared memory" : "the number of blocks";
}

}  // namespace

TEST_CASE("occupancy is limited by whatever runs out first") {
  CHECK(occupancy_of(hopper, 256, 0, 32).share() == 1);
  CHECK(occupancy_of(hopper, 32, 0, 32).share() == 0.5);
  CHECK(occupancy_of(hopper, 256, 0, 128).blocks == 2);
  CHECK(occupancy_of(hopper, 256, 48 << 10, 32).blocks == 4);
  CHECK(occupancy_of(turing, 256, 100 << 10, 32).blocks == 0);
}

TEST_CASE("occupancy is what NVIDIA's calculator says, on every card") {
  const Architecture architecture = GENERATE(turing, ampere, rtx_30, rtx_40, hopper);
  const int block_size = GENERATE(1, 32, 33, 96, 256, 672, 1024);
  const int registers = GENERATE(8, 32, 33, 72, 128, 255);
  for (const std::size_t bytes :
       {0, 1, 4097, 6272, 6273, 21'761, 49'152, 65'536, 116'000, 232'448, 232'449}) {
    CAPTURE(architecture.number, block_size, registers, bytes);
    const Occupancy ours = occupancy_of(architecture, block_size, bytes, registers);
    const cudaOccResult theirs = ask_nvidia(architecture, block_size, bytes, registers);
    REQUIRE(ours.blocks == theirs.activeBlocksPerMultiprocessor);
    REQUIRE(ours.limited_by == first_cause(theirs.limitingFactors));
  }
}
