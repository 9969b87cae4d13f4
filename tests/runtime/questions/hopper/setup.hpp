// Launches in clusters, tensor maps, and a run of the kernel that copies.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "tests/runtime/questions/hopper/bits.hpp"
#include "tests/runtime/questions/hopper/kernels.hpp"

namespace questions {

struct Launch {
  dim3 grid;
  std::optional<dim3> cluster = {};
  dim3 block = 1;
  size_t shared_bytes = 0;
  cudaLaunchAttribute attribute = {};

  cudaLaunchConfig_t config() {
    attribute.id = cudaLaunchAttributeClusterDimension;
    if (cluster) attribute.val.clusterDim = {cluster->x, cluster->y, cluster->z};
    return {grid, block, shared_bytes, nullptr, &attribute, cluster ? 1U : 0U};
  }

  cudaError_t start(const void* kernel, std::vector<void*> arguments = {}) {
    const cudaLaunchConfig_t whole = config();
    return cudaLaunchKernelExC(&whole, kernel, arguments.data());
  }
};

// The arguments of cuTensorMapEncodeTiled. The innermost dimension comes first.
struct Tensor {
  CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  cuuint32_t rank = 2;
  std::uint8_t* start = nullptr;
  std::array<cuuint64_t, 6> sizes = {38, 11, 5, 3, 2, 1};
  std::array<cuuint64_t, 5> strides = {160, 1920, 9600, 28800, 57600};
  std::array<cuuint32_t, 6> box = {8, 4, 3, 2, 2, 1};
  std::array<cuuint32_t, 6> steps = {1, 1, 1, 1, 1, 1};
  CUtensorMapInterleave interleave = CU_TENSOR_MAP_INTERLEAVE_NONE;
  CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
  CUtensorMapL2promotion promotion = CU_TENSOR_MAP_L2_PROMOTION_NONE;
  CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;

  static auto* encoder() {
    void* function = nullptr;
    require(cudaFree(nullptr));  // the driver's function needs a context
    require(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12'000,
                                             cudaEnableDefault));
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }

  CUresult encode(CUtensorMap* map) const {
    return encoder()(map, type, rank, start, sizes.data(), strides.data(), box.data(), steps.data(),
                     interleave, swizzle, promotion, fill);
  }
};

struct ElementType {
  const char* name;
  const char* format;
};

// By CUtensorMapDataType.
constexpr ElementType element_types[] = {
    {"u8", "u8"},       {"u16", "u16"},  {"u32", "u32"},     {"s32", "s32"}, {"u64", "u64"},
    {"s64", "s64"},     {"f16", "f16"},  {"f32", "f32"},     {"f64", "f64"}, {"bf16", "bf16"},
    {"f32_ftz", "f32"}, {"tf32", "f32"}, {"tf32_ftz", "f32"}};

// Runs an instruction of copy_kernels.cu in a block for each tile, and returns the tiles.
inline Bytes run_copy(const std::string& instruction, const Copy& given, Bytes tiles) {
  const auto names = copy_instructions();
  auto index = static_cast<int>(std::ranges::find(names, instruction) - names.begin());
  if (index == std::ssize(names)) throw std::runtime_error("there is no " + instruction);
  const auto blocks = static_cast<unsigned>((tiles.size() - 1) / tile_bytes + 1);
  tiles.resize(size_t{blocks} * tile_bytes);
  Copy copy = given;
  copy.tiles = upload(tiles);
  require(Launch{blocks, blocks, copy_threads}.start(copy_kernel, {&copy, &index}));
  return download(copy.tiles, tiles.size());
}

// For the result of a reduction of pairs_of(format).
inline void answer_reduction(const std::string& name, const Format& format, const Bytes& result) {
  answer_checksum(name, result);
  if (format.is_integer()) return;
  dump(name + ".old", pairs_of(format).first);
  dump(name + ".operand", pairs_of(format).second);
}

}  // namespace questions
