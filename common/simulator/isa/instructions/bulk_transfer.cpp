#include "common/simulator/isa/instructions/bulk_transfer.hpp"

#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/mbarrier.hpp"

namespace sim {
namespace {

using Pack = BulkTransfer::Pack;
using Bytes = std::array<std::byte, bulk_pack_bytes>;

// A load only shows that its barrier must exist by now. The bytes are counted later.
constexpr AccessKind promise{.reads = true,
                             .strength = AccessKind::Strength::atomic,
                             .feeds_async_copy = true,
                             .is_of_mbarrier = true};

constexpr u16 nan_fill = 0x7ff7;  // repeated, it is a NaN of every width

// Lanes whose accesses went to one region, and are not yet complete.
struct Piece {
  Part part;
  u32 width;
  PerLane<Address> addresses;
  PerLane<Bytes> values = {};
};

AsyncWork start(Warp& warp, int lane, AsyncWork work) {
  work.id = ++warp.context().async_work_started;
  work.by = warp.actor();
  work.by.sole_lane = lane;
  warp.context().observers.tell<&Observer::on_async_start>(work);
  return work;
}

template <typename Visit>
void in_batches(std::span<const Pack> packs, Visit visit) {
  for (std::size_t first = 0; first < packs.size(); first += warp_size)
    visit(packs.subspan(first, std::min<std::size_t>(warp_size, packs.size() - first)));
}

// Calls visit(lanes, offset, width) for all that is inside the tensor: whole packs at once if
// `widest` allows that, and the rest an element at a time.
template <typename Visit>
void for_each_slice(std::span<const Pack> batch, u32 widest, u32 element, Visit visit) {
  Lanes whole = 0;
  Lanes partial = 0;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (batch[i].bytes > 0)
      (batch[i].bytes == widest && widest > element ? whole : partial) |= lane_bit[i];
  }
  if (whole != 0) visit(whole, 0, widest);
  for (u32 offset = 0; partial != 0; offset += element) {
    visit(partial, offset, element);
    for (const int i : EachLane{partial}) {
      if (batch[i].bytes <= offset + element) partial &= ~lane_bit[i];
    }
  }
}

void aim(WarpAccess& access, std::span<const Pack> batch, Address Pack::* side, Address offset) {
  access.addresses = {};
  for (std::size_t i = 0; i < batch.size(); ++i) access.addresses[i] = batch[i].*side + offset;
}

// To the nearest, and every NaN becomes the same one.
void round_to_tf32(Bytes& pack, u32 bytes) {
  for (u32& bits : std::span(reinterpret_cast<u32*>(pack.data()), bytes / sizeof(u32))) {
    const bool is_nan = std::isnan(std::bit_cast<float>(bits));
    bits = (is_nan ? INT32_MAX : bits + 0xfff + (bits >> 13 & 1)) & 0xffffe000;
  }
}

PerLane<Bytes> fetch(Warp& warp, const AsyncWork& work, const BulkTransfer& transfer,
                     std::span<const Pack> batch) {
  alignas(u32) PerLane<Bytes> values;
  std::fill_n(reinterpret_cast<u16*>(values.data()), sizeof values / sizeof(u16),
              transfer.fills_with_nan ? nan_fill : 0);
  for_each_slice(batch, bulk_pack_bytes, ptx::bits_of(transfer.type) / 8,
                 [&](Lanes lanes, u32 offset, u32 width) {
                   WarpAccess access(warp, copying, width, work);
                   aim(access, batch, &Pack::outside, offset);
                   access.load(lanes, &values[0][offset], sizeof values[0]);
                 });
  for (std::size_t i = 0; transfer.rounds_to_tf32 && i < batch.size(); ++i)
    round_to_tf32(values[i], batch[i].bytes);
  return values;
}

void land(Warp& warp, const Piece& piece) {
  const Part& part = piece.part;
  for (const int i : EachLane{part.lanes})
    std::memcpy(part.memory + part.region->position(piece.addresses[i]), &piece.values[i],
                piece.width);
  warp.context().observers.tell<&Observer::on_copy_landing>(
      CopyLanding{part.home->slot(), part.region, part.lanes, piece.width, piece.addresses.data()});
}

void write(std::byte* place, const Bytes& value, u32 width, const UpdateFunction& reduce) {
  if (!reduce) return void(std::memcpy(place, &value, width));
  u64 old = 0;
  u64 operand = 0;
  std::memcpy(&old, place, width);
  std::memcpy(&operand, &value, width);
  const u64 result = reduce(old, operand, 0, false);
  std::memcpy(place, &result, width);
}

}  // namespace

void BulkTransfer::load(Warp& warp, int lane, Address barrier, std::optional<int> rank,
                        bool is_repeat) const {
  const auto moved = [&](Address address) {
    return rank ? warp.block().in_block(*rank, address) : address;
  };
  WarpAccess counter(warp, mbarrier_update, sizeof(u64));
  counter.addresses[lane] = moved(barrier);
  Lanes own = lane_bit[lane];
  const Part at_barrier = counter.take_part(own);
  if (at_barrier.memory == nullptr) return;
  counter.tell(at_barrier, at_barrier.lanes, promise);

  const AsyncWork work = start(
      warp, lane, {.swizzle = swizzle, .barrier = counter.addresses[lane], .is_repeat = is_repeat});
  const Address distance = packs.empty() ? 0 : moved(packs[0].in_tile) - packs[0].in_tile;
  const std::array poison{poison_bits, poison_bits};
  std::vector<Piece> pieces;
  in_batches(packs, [&](std::span<const Pack> batch) {
    const PerLane<Bytes> values = fetch(warp, work, *this, batch);
    WarpAccess access(warp, departure, bulk_pack_bytes, work);
    aim(access, batch, &Pack::in_tile, distance);
    for (Lanes left = all_lanes >> (warp_size - batch.size()); left != 0;) {
      const Part part = access.take_part(left);
      if (part.memory == nullptr) continue;
      for (const int i : EachLane{part.lanes})
        std::memcpy(access.pointer(part, i), poison.data(), sizeof poison);
      access.tell(part, part.lanes);
      pieces.push_back({part, bulk_pack_bytes, access.addresses, values});
    }
  });
  at_barrier.home->pending_loads.push_back({work, static_cast<int>(packs.size() * bulk_pack_bytes),
                                            [all = std::move(pieces)](Warp& any) {
                                              for (const Piece& piece : all) land(any, piece);
                                            }});
}

// The target changes at once. For the race check it changes again when the copy is complete.
void BulkTransfer::store(Warp& warp, int lane, const UpdateFunction& reduce) const {
  const AsyncWork work =
      start(warp, lane, {.kind = AsyncWork::Kind::bulk_store, .swizzle = swizzle});
  const AccessKind reduction{.reads = true,
                             .writes = true,
                             .strength = AccessKind::Strength::atomic,
                             .update = AccessKind::Update::combine,
                             .rounds = ptx::is_floating(type)};
  AccessKind kind = reduce ? reduction : writing;
  const u32 element = ptx::bits_of(type) / 8;
  std::vector<Piece> pieces;
  in_batches(packs, [&](std::span<const Pack> batch) {
    for_each_slice(batch, reduce ? element : bulk_pack_bytes, element,
                   [&](Lanes lanes, u32 offset, u32 width) {
                     PerLane<Bytes> values;
                     WarpAccess source(warp, copying, width, work);
                     aim(source, batch, &Pack::in_tile, offset);
                     source.load(lanes, values.data(), sizeof values[0]);
                     WarpAccess target(warp, kind, width, work);
                     aim(target, batch, &Pack::outside, offset);
                     while (lanes != 0) {
                       const Part part = target.take_part(lanes);
                       if (part.memory == nullptr) continue;
                       for (const int i : EachLane{part.lanes})
                         write(target.pointer(part, i), values[i], width, reduce);
                       target.tell(part, part.lanes);
                       pieces.push_back({part, width, target.addresses});
                     }
                   });
  });
  kind.completes_async_copy = true;
  warp.async.stores.push_back(
      {work, warp.async.store_groups[lane], [work, kind, all = std::move(pieces)](Warp& any) {
         for (const Piece& piece : all) {
           WarpAccess target(any, kind, piece.width, work);
           target.addresses = piece.addresses;
           target.tell(piece.part, piece.part.lanes);
         }
       }});
}

}  // namespace sim
