#include "common/simulator/isa/instructions/tensor_boxes.hpp"

#include "common/simulator/engine/block.hpp"

namespace sim {
namespace {

constexpr Address tile_alignment = 128;

// By CUtensorMapDataType. The last two are floats that a load rounds to TF32.
constexpr std::array element_types{Type::u8,  Type::u16, Type::u32, Type::s32, Type::u64,
                                   Type::s64, Type::f16, Type::f32, Type::f64, Type::bf16,
                                   Type::f32, Type::f32, Type::f32};
constexpr std::size_t first_tf32 = element_types.size() - 2;

TensorMap read_map(Warp& warp, int lane, Address address) {
  if (addresses::is_local(address) || addresses::is_shared(address))
    warp.fault({warp.actor(), lane, Problem::misplaced_tensor_map}, cudaErrorIllegalAddress);
  const Region* region = warp.context().memory.find(address);
  TensorMap map{.signature = 0};
  if (region != nullptr && region->holds(address, sizeof map))
    std::memcpy(&map, region->bytes + region->position(address), sizeof map);
  const bool is_valid = map.signature == TensorMap::signature_of_valid &&
                        map.type < element_types.size() && map.rank <= TensorMap::most_dimensions &&
                        map.has_valid_box();
  if (!is_valid) warp.fault({warp.actor(), lane, Problem::bad_tensor_map});
  return map;
}

void check(Warp& warp, int lane, const TensorBox& box, const TensorMap& map) {
  const Actor by = warp.actor();
  if (box.corner.size() != map.rank)
    warp.fault({by, lane, Problem::wrong_rank, {box.corner.size(), map.rank}});
  if (const u64 excess = u64(box.corner[0]) * map.element_bytes % bulk_pack_bytes; excess != 0)
    warp.fault({by, lane, Problem::misaligned_box, {excess}});
  if (box.is_store && std::ranges::min(box.corner) < 0)
    warp.fault({by, lane, Problem::negative_corner});
  const Block& block = warp.block();
  const Address own = block.in_block(block.rank(), box.tile);
  const Region* tile = block.shared_variable_at(own);
  if (tile == nullptr) return;
  if (own % tile_alignment != 0)
    warp.fault({by, lane, Problem::misaligned_tile, {own % tile_alignment}, tile, own},
               cudaErrorMisalignedAddress);
  if (map.swizzle > bulk_pack_bytes && map.box[0] * map.element_bytes < map.swizzle)
    throw Unsupported{"a tensor copy whose rows are shorter than its swizzle", by.trace()};
  if (const u64 pattern = u64{8} * map.swizzle;
      own % pattern != 0 && !block.grid().kernel->has_descriptors) {
    warp.context().observers.tell<&Observer::on_misuse>(
        Misuse{by, lane, Problem::tile_inside_pattern, {own % pattern, pattern}, tile, own});
  }
}

// Where each row of the box starts in the tensor, in the tile's order. Nothing for a row outside
// it.
std::vector<std::optional<Address>> rows_of(const TensorBox& box, const TensorMap& map) {
  std::vector<std::optional<Address>> rows{map.start};
  for (std::size_t side = map.rank - 1; side > 0; --side) {
    std::vector<std::optional<Address>> finer;
    for (const std::optional<Address> row : rows) {
      for (s64 offset = 0; offset < map.box[side]; offset += map.steps[side]) {
        const auto index = static_cast<u64>(box.corner[side] + offset);
        finer.push_back(row && index < map.sizes[side]
                            ? std::optional(*row + index * map.strides[side])
                            : std::nullopt);
      }
    }
    rows = std::move(finer);
  }
  return rows;
}

}  // namespace

BulkTransfer TensorBox::transfer(Warp& warp, int lane) const {
  const TensorMap tensor = read_map(warp, lane, map);
  check(warp, lane, *this, tensor);
  BulkTransfer result{{},
                      tensor.swizzle,
                      element_types[tensor.type],
                      tensor.fills_with_nan,
                      tensor.type >= first_tf32};
  const s64 first = s64{corner[0]} * tensor.element_bytes;
  const s64 end = first + s64{tensor.box[0]} * tensor.element_bytes;
  const auto bytes_in_row = static_cast<s64>(tensor.sizes[0] * tensor.element_bytes);
  for (const std::optional<Address> row : rows_of(*this, tensor)) {
    for (s64 at = first; at < end; at += bulk_pack_bytes) {
      const s64 inside =
          row && at >= 0 ? std::clamp<s64>(bytes_in_row - at, 0, bulk_pack_bytes) : 0;
      result.packs.push_back(
          {swizzled(tile + result.packs.size() * bulk_pack_bytes, tensor.swizzle),
           row.value_or(0) + at, static_cast<u32>(inside)});
    }
  }
  return result;
}

}  // namespace sim
