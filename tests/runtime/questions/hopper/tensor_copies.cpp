// Tensor copies: the image that a load leaves in shared memory, and what a store changes.
#include "tests/runtime/questions/hopper/setup.hpp"

namespace questions::tensor_copies {

using Corner = std::array<int, 5>;

constexpr std::uint8_t untouched = 0xab;

Format format_in(const Tensor& tensor) { return format_of(element_types[tensor.type].format); }

Copy copy_of(const Tensor& tensor, const Corner& corner) {
  Copy copy;
  require(tensor.encode(&copy.map));
  std::ranges::copy(corner, copy.corner);
  copy.bytes = int(tensor.box[0]) * format_in(tensor).bytes;
  for (unsigned side = 1; side < tensor.rank; ++side)
    copy.bytes *= int((tensor.box[side] - 1) / tensor.steps[side] + 1);
  return copy;
}

std::string in_rank(const char* action, const Tensor& tensor) {
  return action + ("." + std::to_string(tensor.rank)) + "d";
}

Bytes load(Tensor tensor, const Corner& corner, const Bytes& data, int tile_offset = 0) {
  tensor.start = upload(data);
  Copy copy = copy_of(tensor, corner);
  copy.receivers = 1;
  copy.tile_offset = tile_offset;
  return run_copy(in_rank("load", tensor), copy, Bytes(tile_bytes, untouched));
}

Bytes store(const char* action, Tensor tensor, const Corner& corner, const Bytes& data,
            const Bytes& tile, int tile_offset = 0) {
  tensor.start = upload(data);
  Copy copy = copy_of(tensor, corner);
  copy.tile_offset = tile_offset;
  run_copy(in_rank(action, tensor), copy, tile);
  return download(tensor.start, data.size());
}

// Each 16 bits hold their own index, so that a dump shows where they came from.
Bytes numbered(size_t count, int first) {
  Elements indices(count / 2);
  std::iota(indices.begin(), indices.end(), first);
  return packed(indices, 2);
}

// With a margin after its end, which no store may change.
Bytes contents_of(const Tensor& tensor) {
  const unsigned last = tensor.rank - 1;
  const size_t stride = last == 0 ? format_in(tensor).bytes : tensor.strides[last - 1];
  return numbered(tensor.sizes[last] * stride + 512, 1);
}

// The checksums of a load, and of a store and an addition if the corner allows them.
void answer_box(const std::string& name, const Tensor& tensor, const Corner& corner,
                int tile_offset = 0) try {
  const Bytes data = contents_of(tensor);
  static const Bytes tile = numbered(tile_bytes, 0x8000);
  Elements checksums{checksum(name + ".load", load(tensor, corner, data, tile_offset))};
  for (const char* action : {"store", "add"}) {
    if (std::ranges::min(corner) < 0) break;
    checksums.push_back(
        checksum(name + "." + action, store(action, tensor, corner, data, tile, tile_offset)));
    if (tensor.type != CU_TENSOR_MAP_DATA_TYPE_UINT32) break;
  }
  answer_bits(name, checksums);
} catch (const std::runtime_error& failure) {
  answer_part(name, failure.what());
}

Tensor swizzled(int swizzle, cuuint32_t rank = 2) {
  Tensor tensor{.rank = rank, .swizzle = CUtensorMapSwizzle(swizzle)};
  if (swizzle != 0) tensor.box[0] = 4 << swizzle;
  tensor.box[1] = rank == 2 ? 10 : 2;
  return tensor;
}

std::string swizzle_name(int swizzle) { return "swizzle_" + std::to_string(16 << swizzle); }

QUESTION(boxes) {
  for (cuuint32_t rank = 1; rank <= 5; ++rank) {
    for (int swizzle = 0; swizzle < 4; ++swizzle) {
      const Tensor tensor = swizzled(swizzle, rank);
      const std::string name = std::to_string(rank) + "d." + swizzle_name(swizzle);
      answer_box(name + ".inside", tensor, {4, 1, 1, 1, 0});
      answer_box(name + ".overhanging", tensor, {32, 10, 3, 2, 1});
      answer_box(name + ".negative", tensor, {-4, -1, -2, -1, -1});
    }
  }
  answer_box("outside", {}, {40, 11});
  answer_box("far_outside", {}, {-4096, 1 << 30});
  answer_box("larger_than_tensor", {.box = {48, 16}}, {});
  return cudaDeviceSynchronize();
}

QUESTION(steps) {
  for (const cuuint32_t step : {2, 3, 8}) {
    for (const int swizzle : {0, 3}) {
      Tensor tensor = swizzled(swizzle, 3);
      tensor.box[1] = 10;
      tensor.steps = {1, step, 2};
      const std::string name = "by_" + std::to_string(step) + "." + swizzle_name(swizzle);
      answer_box(name, tensor, {4, 3, 1});
      answer_box(name + ".negative", tensor, {0, -3, -1});
    }
  }
  return cudaDeviceSynchronize();
}

// The driver's manual says that this step is ignored.
QUESTION(innermost_step) {
  answer_box("by_2", {.steps = {2, 1}}, {4, 1});
  return cudaDeviceSynchronize();
}

QUESTION(tile_inside_pattern) {
  for (int swizzle = 1; swizzle < 4; ++swizzle)
    answer_box(swizzle_name(swizzle), swizzled(swizzle), {4, 1}, 384);
  return cudaDeviceSynchronize();
}

QUESTION(rows_shorter_than_swizzle) {
  for (int swizzle = 1; swizzle < 4; ++swizzle) {
    for (const int row_bytes : {16, 32, 48, 64, 96}) {
      if (row_bytes >= 16 << swizzle) break;
      Tensor tensor = swizzled(swizzle);
      tensor.box[0] = row_bytes / 4;
      answer_box(swizzle_name(swizzle) + ".row_" + std::to_string(row_bytes), tensor, {4, 1});
    }
  }
  return cudaDeviceSynchronize();
}

QUESTION(multicast) {
  for (const int receivers : {0b1111, 0b0101, 0b1010}) {
    Tensor tensor = swizzled(3);
    tensor.start = upload(contents_of(tensor));
    Copy copy = copy_of(tensor, {16, -2});
    copy.receivers = receivers;
    answer_checksum("to_" + std::to_string(receivers),
                    run_copy("multicast.2d", copy, Bytes(cluster_blocks * tile_bytes, untouched)));
  }
  return cudaDeviceSynchronize();
}

// 512 elements, which are also the box.
Tensor whole(size_t type) {
  const cuuint64_t row_bytes = 32 * format_of(element_types[type].format).bytes;
  return {.type = CUtensorMapDataType(type),
          .sizes = {32, 16},
          .strides = {row_bytes},
          .box = {32, 16}};
}

Elements first_of(const Bytes& data, const Format& format, size_t count) {
  Elements elements = unpacked(data, format.bytes);
  elements.resize(count);
  return elements;
}

QUESTION(types) {
  for (size_t type = 0; type < std::size(element_types); ++type) {
    const std::string name = element_types[type].name;
    Tensor tensor = whole(type);
    const Format format = format_in(tensor);
    const Bytes data = pairs_of(format).second;
    dump(name + ".given", data);
    answer_checksum(name + ".load", load(tensor, {}, data));
    answer_checksum(name + ".store", store("store", tensor, {}, Bytes(data.size()), data));
    // The rows end inside a pack of 16 bytes.
    tensor.sizes = {19, 15};
    answer_box(name + ".ragged", tensor, {});
    if (format.is_integer()) continue;
    tensor.fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA;
    answer_box(name + ".ragged_with_nan", tensor, {});
    answer_bits(name + ".nan_fill", first_of(load(tensor, {0, -1}, data), format, 2));
  }
  return cudaDeviceSynchronize();
}

// Ties and their neighbours, subnormals, values that may overflow, and NaNs.
QUESTION(rounding) {
  const Elements given{0x3f800fff, 0x3f801000, 0x3f801001, 0x3f803000, 0xbf801000, 0xbf803000,
                       0x00000001, 0x80000001, 0x00001000, 0x00003000, 0x00401001, 0x807fefff,
                       0x007fffff, 0x807ff000, 0x7f7fefff, 0x7f7ff000, 0xff7fffff, 0x7f800000,
                       0x7f800001, 0x7f801000, 0x7fa00000, 0x7fc00000, 0x7fffffff, 0xffc01234};
  Bytes data = packed(given, 4);
  data.resize(2048);
  for (const size_t type : {CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
                            CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ}) {
    const std::string name = element_types[type].name;
    const Bytes stored = store("store", whole(type), {}, Bytes(data.size()), data);
    answer_bits(name + ".load",
                first_of(load(whole(type), {}, data), format_of("f32"), given.size()));
    answer_bits(name + ".store", first_of(stored, format_of("f32"), given.size()));
  }
  return cudaDeviceSynchronize();
}

Answer reduce(std::initializer_list<const char*> actions,
              std::initializer_list<std::string_view> types) {
  for (size_t type = 0; type < std::size(element_types); ++type) {
    if (std::ranges::count(types, element_types[type].name) == 0) continue;
    const Format format = format_in(whole(type));
    const auto [olds, operands] = pairs_of(format);
    for (const char* action : actions) {
      answer_reduction(std::string(action) + "." + element_types[type].name, format,
                       store(action, whole(type), {}, olds, operands));
    }
  }
  return cudaDeviceSynchronize();
}

QUESTION(reductions) {
  return {reduce({"add"}, {"u32", "s32", "u64", "f16", "f32", "bf16"}),
          reduce({"min", "max"}, {"u32", "s32", "u64", "s64", "f16", "bf16"}),
          reduce({"inc", "dec"}, {"u32"}), reduce({"and", "or", "xor"}, {"u32", "s32", "u64"})};
}

QUESTION(other_additions) { return reduce({"add"}, {"f32_ftz", "tf32", "tf32_ftz"}); }

}  // namespace questions::tensor_copies
