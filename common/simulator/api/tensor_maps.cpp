// The one function of the driver's API that is simulated, and the runtime's ways to find it.
#include <cuda.h>

#include <cstring>

#include "common/simulator/api/api.hpp"
#include "common/simulator/include/tensor_map.hpp"

using namespace sim;

namespace {

// By CUtensorMapDataType.
constexpr std::array<std::uint8_t, 13> bytes_of_types{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

void refuse_map_if(bool is_wrong, const char* reason) {
  if (is_wrong) throw ApiError{cudaErrorInvalidValue, reason, Code::bulk_copy};
}

struct TensorShape {
  std::span<const cuuint64_t> sizes;
  std::span<const cuuint64_t> strides;  // of all dimensions but the first
  std::span<const cuuint32_t> box;
  std::span<const cuuint32_t> steps;
};

void set_shape(TensorMap& map, const TensorShape& shape) {
  constexpr std::uint64_t longest_step = 8;
  std::uint64_t box_bytes = map.element_bytes;
  for (std::size_t side = 0; side < map.rank; ++side) {
    refuse_map_if(shape.sizes[side] - 1 >= std::uint64_t{1} << 32,
                  "each globalDim must be from 1 to 2^32");
    refuse_map_if(shape.box[side] - 1 >= TensorMap::longest_box,
                  "each boxDim must be from 1 to 256");
    refuse_map_if(shape.steps[side] - 1 >= longest_step,
                  "each of elementStrides must be from 1 to 8");
    map.sizes[side] = shape.sizes[side];
    map.box[side] = shape.box[side];
    map.steps[side] = shape.steps[side];
    // The driver rounds down, and counts the innermost step. A copy does neither.
    box_bytes *= std::max(map.box[side] / map.steps[side], 1);
    if (side == 0) continue;
    map.strides[side] = shape.strides[side - 1];
    refuse_map_if(map.strides[side] % bulk_pack_bytes != 0 || map.strides[side] >> 40 != 0,
                  "each of globalStrides must be a multiple of 16 bytes, and below 2^40");
  }
  const unsigned bytes_in_row = map.box[0] * map.element_bytes;
  refuse_map_if(bytes_in_row % bulk_pack_bytes != 0,
                "a row of the box must be a multiple of 16 bytes");
  refuse_map_if(map.swizzle > bulk_pack_bytes && bytes_in_row > map.swizzle,
                "a row of the box has more bytes than the swizzle");
  refuse_map_if(box_bytes > large_card.architecture.shared_bytes,
                "the box is larger than shared memory");
}

void find_entry_point(const char* symbol, void** function,
                      cudaDriverEntryPointQueryResult* status) {
  if (std::string_view(&given(symbol)) != "cuTensorMapEncodeTiled") throw Unsupported{symbol};
  given(function) = reinterpret_cast<void*>(&cuTensorMapEncodeTiled);
  give_if_asked(status, cudaDriverEntryPointSuccess);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
                                void* start, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  const cudaError_t runtimes_error = last_error;
  const cudaError_t error = api(__func__, [&] {
    refuse_map_if(type >= bytes_of_types.size(), "the card has no such type of element");
    refuse_map_if(rank - 1 >= TensorMap::most_dimensions, "the rank must be from 1 to 5");
    refuse_map_if(address_of(start) % bulk_pack_bytes != 0,
                  "the tensor must be aligned to 16 bytes");
    refuse_map_if(address_of(start) >> 57 != 0, "the tensor's address must be below 2^57");
    refuse_map_if(swizzle > CU_TENSOR_MAP_SWIZZLE_128B, "the card has no such swizzle");
    refuse_map_if(promotion > CU_TENSOR_MAP_L2_PROMOTION_L2_256B, "there is no such promotion");
    refuse_map_if(fill > CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA,
                  "there is no such fill");
    refuse_map_if(strides == nullptr, "globalStrides must not be null, even for one dimension");
    const bool fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
    refuse_map_if(fills_with_nan && type < CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
                  "whole numbers cannot be filled with NaN");
    if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) throw Unsupported{"an interleaved tensor"};
    TensorMap map{.start = address_of(start),
                  .type = static_cast<std::uint8_t>(type),
                  .element_bytes = bytes_of_types[type],
                  .rank = static_cast<std::uint8_t>(rank),
                  .swizzle = static_cast<std::uint8_t>(bulk_pack_bytes << swizzle),
                  .fills_with_nan = fills_with_nan};
    set_shape(map,
              {given(sizes, rank), given(strides, rank - 1), given(box, rank), given(steps, rank)});
    std::memcpy(&given(result), &map, sizeof map);
  });
  last_error = runtimes_error;
  return static_cast<CUresult>(error);  // the two share their numbers
}

// Some toolkits declare only one of these.
extern "C" cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function,
                                               unsigned long long /*flags*/,
                                               cudaDriverEntryPointQueryResult* status) {
  return api(__func__, [&] { find_entry_point(symbol, function, status); });
}

extern "C" cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function,
                                                        unsigned /*version*/,
                                                        unsigned long long /*flags*/,
                                                        cudaDriverEntryPointQueryResult* status) {
  return api(__func__, [&] { find_entry_point(symbol, function, status); });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
