#include "common/simulator/isa/instructions/tensor_boxes.hpp"

#include "common/simulator/engine/block.hpp"

namespace sim {
namespace {

constexpr Address tile_alignment = 128;

struct TensorElement {
  Type type;
  bool rounds_to_tf32 = false;
  bool flushes = false;
};

// By CUtensorMapDataType.
constexpr std::array<TensorElement, 13> element_types{
    {{Type::u8},
     {Type::u16},
     {Type::u32},
     {Type::s32},
     {Type::u64},
     {Type::s64},
     {Type::f16},
     {Type::f32},
     {Type::f64},
     {Type::bf16},
     {.type = Type::f32, .flushes = true},
     {.type = Type::f32, .rounds_to_tf32 = true},
     {.type = Type::f32, .rounds_to_tf32 = true, .flushes = true}}};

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
  const u64 pattern = u64{8} * map.swizzle;
  // A product agrees with a load wherever the tile starts. CUTLASS's threads also swizzle by
  // address.
  const bool has_products = block.grid().kernel->has_descriptors;
  if (own % pattern == 0 || (has_products && !box.is_store)) return;
  const Problem problem =
      has_products ? Problem::stored_inside_pattern : Problem::tile_inside_pattern;
  warp.context().observers.tell<&Observer::on_misuse>(
      Misuse{by, lane, problem, {own % pattern, pattern}, tile, own});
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
  const TensorElement element = element_types[tensor.type];
  BulkTransfer result{{},
                      tensor.swizzle,
                      element.type,
                      tensor.fills_with_nan,
                      element.rounds_to_tf32,
                      element.flushes};
  const s64 first = s64{corner[0]} * tensor.element_bytes;
  const s64 width = s64{tensor.box[0]} * tensor.element_bytes;
  auto bytes_in_row = static_cast<s64>(tensor.sizes[0] * tensor.element_bytes);
  // A store writes whole packs, even where a row of the tensor ends inside one.
  if (is_store) bytes_in_row += -bytes_in_row & (bulk_pack_bytes - 1);
  Address row_in_tile = tile;
  for (const std::optional<Address> row : rows_of(*this, tensor)) {
    for (s64 offset = 0; offset < width; offset += bulk_pack_bytes) {
      const s64 at = first + offset;
      const s64 inside =
          row && at >= 0 ? std::clamp<s64>(bytes_in_row - at, 0, bulk_pack_bytes) : 0;
      result.packs.push_back({swizzled(row_in_tile + offset, tensor.swizzle), row.value_or(0) + at,
                              static_cast<u32>(inside)});
    }
    // A row that is shorter than the swizzle leaves a gap.
    row_in_tile += std::max<s64>(width, tensor.swizzle);
  }
  return result;
}

}  // namespace sim
