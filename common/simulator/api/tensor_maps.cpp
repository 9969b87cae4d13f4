// The functions of the driver's API that make a tensor map.
#include <cstring>

#include "common/simulator/api/driver_api.hpp"
#include "common/simulator/include/tensor_map.hpp"

using namespace sim;

namespace {

// By CUtensorMapDataType.
constexpr std::array<std::uint8_t, 13> bytes_of_types{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

void refuse_map_if(bool is_wrong, const char* reason) {
  if (is_wrong) throw ApiError{cudaErrorInvalidValue, reason, Code::bulk_copy};
}

void check_start(const void* start) {
  refuse_map_if(address_of(start) % bulk_pack_bytes != 0, "the tensor must be aligned to 16 bytes");
  refuse_map_if(address_of(start) >> 57 != 0, "the tensor's address must be below 2^57");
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

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
                                void* start, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  return driver_api(__func__, [&] {
    refuse_map_if(type >= bytes_of_types.size(), "the card has no such type of element");
    refuse_map_if(rank - 1 >= TensorMap::most_dimensions, "the rank must be from 1 to 5");
    check_start(start);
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
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* encoded, void* start) {
  return driver_api(__func__, [&] {
    check_start(start);
    TensorMap map;
    std::memcpy(static_cast<void*>(&map), &given(encoded), sizeof map);
    map.start = address_of(start);
    std::memcpy(encoded, &map, sizeof map);
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
