// What cuTensorMapEncodeTiled refuses. An answer lists each value that was tried, with its
// CUresult.
#include <bit>

#include "tests/runtime/questions/hopper/setup.hpp"

namespace questions::tensor_maps {

using Values = std::initializer_list<std::uint64_t>;

constexpr std::uint64_t power(int exponent) { return std::uint64_t{1} << exponent; }

template <typename Set>
void vary(const std::string& name, Tensor tensor, Values values, Set set) {
  static std::uint8_t* const memory = upload(Bytes(4096));
  std::string text;
  for (const std::uint64_t value : values) {
    CUtensorMap map;
    tensor.start = memory;
    set(tensor, value);
    text += (text.empty() ? "" : ", ") + std::to_string(value) + ": " +
            Answer(tensor.encode(&map)).text;
  }
  answer_part(name, text.c_str());
}

// Tries each of the values in one field of `tensor`.
#define VARY(name, tensor, field, ...)                                                    \
  vary(name, tensor, {__VA_ARGS__}, [](Tensor& changed, std::uint64_t value) {            \
    changed.field = static_cast<std::remove_reference_t<decltype(changed.field)>>(value); \
  })

void offset_start(Tensor& tensor, std::uint64_t offset) { tensor.start += offset; }

QUESTION(arguments) {
  const Tensor plain{.box = {16, 4, 3, 2, 2, 1}};
  VARY("type", plain, type, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
  VARY("rank", plain, rank, 0, 1, 2, 3, 4, 5, 6);
  vary("start", plain, {0, 4, 8, 16, 32}, offset_start);
  vary("address", plain, {0, 16, power(47), power(48), power(56), power(57), power(63)},
       [](Tensor& tensor, std::uint64_t address) {
         tensor.start = std::bit_cast<std::uint8_t*>(address);
       });
  VARY("inner_size", plain, sizes[0], 0, 1, 40, 41, power(31), power(32), power(32) + 1);
  VARY("outer_size", plain, sizes[1], 0, 1, power(31), power(32), power(32) + 1);
  VARY("stride", plain, strides[0], 0, 8, 16, 152, 168, power(40) - 16, power(40), 0 - power(4));
  VARY("outer_stride", Tensor{.rank = 3}, strides[1], 0, 16, 160, 1928, power(40) - 16, power(40));
  VARY("unused_stride", plain, strides[1], 0, 1, power(40));
  VARY("inner_box", plain, box[0], 0, 1, 2, 4, 6, 12, 256, 257, 260);
  VARY("outer_box", plain, box[1], 0, 1, 256, 257);
  VARY("inner_step", plain, steps[0], 0, 1, 2, 3, 8, 9);
  VARY("outer_step", plain, steps[1], 0, 1, 5, 8, 9);
  VARY("swizzle", Tensor{}, swizzle, 0, 1, 2, 3, 4, 5, 6, 7);
  VARY("promotion", plain, promotion, 0, 1, 2, 3, 4);
  VARY("fill", Tensor{.type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32}, fill, 0, 1, 2);

  Tensor tensor = plain;
  tensor.fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA;
  VARY("type_with_nan", tensor, type, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
  for (int swizzle = 1; swizzle < 4; ++swizzle) {
    tensor = {.swizzle = CUtensorMapSwizzle(swizzle)};
    const std::string with = "_with_swizzle_" + std::to_string(16 << swizzle);
    VARY("inner_box" + with, tensor, box[0], 4, 8, 12, 16, 20, 32, 36, 64);
    vary("start" + with, tensor, {16, 32, 64, 128}, offset_start);
    tensor.steps[0] = 2;
    VARY("stepped_inner_box" + with, tensor, box[0], 4, 8, 16, 32, 64);
  }

  // Each row of these boxes has 1 KB.
  tensor = {.box = {256, 1}};
  VARY("box_kilobytes", tensor, box[1], 48, 49, 128, 226, 227, 228, 229, 232, 233, 255, 256);
  tensor = {.rank = 3, .box = {256, 1, 3}, .steps = {1, 1, 2}};
  VARY("box_with_outer_step", tensor, box[1], 75, 76, 77, 113, 114, 115, 227, 228, 229);
  tensor = {.box = {256, 1}, .steps = {2, 1}};
  VARY("box_with_inner_step", tensor, box[1], 227, 228, 229, 256);
  tensor = {.rank = 5, .box = {256, 256, 256, 256, 1}};
  VARY("box_past_32_bits", tensor, box[4], 1, 256);
  return cudaGetLastError();
}

QUESTION(interleaved) {
  for (const int interleave : {1, 2, 3}) {
    const Tensor tensor{.rank = 3,
                        .interleave = CUtensorMapInterleave(interleave),
                        .swizzle = CU_TENSOR_MAP_SWIZZLE_32B};
    const std::string name = "kind_" + std::to_string(interleave);
    VARY(name + ".rank", tensor, rank, 2, 3, 5);
    VARY(name + ".swizzle", tensor, swizzle, 0, 1, 2, 3);
    VARY(name + ".stride", tensor, strides[0], 160, 176);
    VARY(name + ".inner_box", tensor, box[0], 1, 4, 8, 16);
    vary(name + ".start", tensor, {16, 32}, offset_start);
  }
  return cudaGetLastError();
}

QUESTION(misaligned_result) {
  const Tensor tensor{.start = upload(Bytes(4096))};
  std::array<CUtensorMap, 2> maps{};
  for (const int offset : {64, 32, 16, 8}) {
    auto* map = reinterpret_cast<CUtensorMap*>(reinterpret_cast<char*>(maps.data()) + offset);
    answer_part("by_" + std::to_string(offset), tensor.encode(map));
  }
  return cudaGetLastError();
}

QUESTION(null_pointers) {
  const Tensor tensor{.start = upload(Bytes(4096))};
  CUtensorMap map;
  for (const std::string null : {"strides_of_1d", "result", "sizes", "strides", "box", "steps"}) {
    const auto unless = [&](const char* name, auto* pointer) {
      return null.starts_with(name) ? nullptr : pointer;
    };
    answer_part(null,
                Tensor::encoder()(
                    unless("result", &map), tensor.type, null.ends_with("1d") ? 1 : 2, tensor.start,
                    unless("sizes", tensor.sizes.data()), unless("strides", tensor.strides.data()),
                    unless("box", tensor.box.data()), unless("steps", tensor.steps.data()),
                    tensor.interleave, tensor.swizzle, tensor.promotion, tensor.fill));
  }
  return cudaGetLastError();
}

}  // namespace questions::tensor_maps
