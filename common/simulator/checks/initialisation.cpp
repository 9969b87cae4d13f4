// What kernels read and write.
#include "common/simulator/checks/initialisation.hpp"

#include <cstring>

#include "common/simulator/checks/async_copies.hpp"

namespace sim {
namespace {

constexpr std::size_t widest_copy = 16;

// Calls visit(start, bytes) for the whole access at once, or else for each lane.
template <typename Visit>
void for_each_range(const Access& access, Visit visit) {
  if (access.pattern == Access::Pattern::scattered) {
    for (const int lane : EachLane{access.lanes}) visit(access.position(lane), access.width);
    return;
  }
  const std::size_t start = access.position(first_of(access.lanes));
  visit(start, access.position(last_of(access.lanes)) + access.width - start);
}

// The exponent of a half, or that of a float, which lies within that of a double, is all ones.
bool has_stored_non_finite(const Access& access, int lane) {
  const std::uint32_t size = std::min(access.width, 4U);
  const std::uint32_t exponent = size == 4 ? 0x7f800000 : 0x7c00;
  for (std::uint32_t at = 0; at < access.width; at += size) {
    std::uint32_t word = 0;
    std::memcpy(&word, access.memory + access.position(lane) + at, size);
    if ((word & exponent) == exponent) return true;
  }
  return false;
}

}  // namespace

Initialisation::Allocation& Initialisation::allocation_of(const Region& region) {
  if (by_region_.size() <= region.id) by_region_.resize(region.id + 1);
  ByteSet& defined = by_region_[region.id].bytes.defined;
  if (!defined.has_room()) {
    defined.reset(region.capacity);
    if (region.starts_initialised) defined.insert(region.position(region.start), region.size);
  }
  return by_region_[region.id];
}

bool Initialisation::starts_and_stays_defined(const Region& region) const {
  return region.starts_initialised &&
         (region.id >= by_region_.size() || !by_region_[region.id].bytes.defined.has_room());
}

void Initialisation::on_enqueue(const Operation& operation) {
  ++unfinished_;
  if (operation.target != 0) waiting_writers_.emplace(operation.id, operation);
}

void Initialisation::on_start(const Operation& operation) {
  waiting_writers_.erase(operation.id);
  in_transit_.clear();
}

void Initialisation::on_block_start(const BlockStart& start) {
  if (by_slot_.size() <= start.slot) by_slot_.resize(start.slot + 1);
  SharedMemory& shared = by_slot_[start.slot];
  shared.bytes.defined.reset(start.shared_bytes);
  if (start.zeros > 0) shared.bytes.defined.insert(start.first_zero, start.zeros);
  shared.bytes.stored.clear();
  shared.copy_targets = {};
  shared.arriving.clear();
  shared_bytes_ = start.shared_bytes;
}

void Initialisation::on_access(const Access& access) {
  if (access.kind.issues_async_copy) return start_copy(access);
  if (access.kind.completes_async_copy) return;
  const Region& region = *access.region;
  const bool may_spoil =
      access.kind.writes &&
      (access.work != nullptr ? copying_garbage_ != 0
                              : registers != nullptr && registers->may_hold_garbage());
  if (!may_spoil && starts_and_stays_defined(region)) return;
  WrittenBytes* memory = &by_slot_[access.home()].bytes;
  if (region.space != Space::shared) {
    Allocation& allocation = allocation_of(region);
    if (!may_spoil && allocation.bytes.defined.count() >= region.size) return;
    if (!access.kind.writes) allocation.unread = {};
    memory = &allocation.bytes;
  }

  bool is_defined = true;
  if (access.kind.reads && access.pattern == Access::Pattern::scattered) {
    for (const int lane : EachLane{access.lanes})
      is_defined &= memory->defined.has_all_of_piece(access.position(lane), access.width);
  } else if (access.kind.reads) {
    for_each_range(access, [&](std::size_t start, std::size_t bytes) {
      is_defined = is_defined && memory->defined.has_all(start, bytes);
    });
  }
  const Lanes garbage_read = is_defined ? 0 : read(access, *memory);
  if (!access.kind.writes) return;
  for_each_range(
      access, [&](std::size_t start, std::size_t bytes) { memory->defined.insert(start, bytes); });
  if (may_spoil || garbage_read != 0) write(access, *memory, garbage_read);
}

// Returns the lanes that have read garbage.
Lanes Initialisation::read(const Access& access, WrittenBytes& memory) {
  Lanes found = 0;
  for (const int lane : EachLane{access.lanes}) {
    const std::size_t start = access.position(lane);
    if (!access.kind.writes) memory.notice_unseen_writes(*access.region, start, access.width);
    if (memory.defined.has_all(start, access.width)) continue;
    const std::size_t piece =
        std::max<std::size_t>(access.kind.is_only_copied ? widest_copy : 0, access.width);
    if (access.kind.update != AccessKind::Update::exchange &&
        memory.is_piece_unwritten(start, piece)) {
      if (overtakes_writer(access, lane)) continue;
      const GarbageOrigins::Origin origin = origin_of(access, lane, 0);
      if (origins.suspect(origin) && origin.problem == Problem::copy_in_flight &&
          registers != nullptr)
        blame_wait(registers->warp(), access, lane, reporter_);
    }

    const auto bytes = std::span(loaded_[lane]).first(access.width);
    Undefined fresh;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const bool is_defined = memory.defined.has_any_of_piece(start + i, 1);
      bytes[i] = is_defined ? UndefinedByte() : memory.stored.at(start + i);
      if (is_defined || bytes[i].bits != 0) continue;
      if (!fresh) fresh = origins.add(origin_of(access, lane, i));
      split(fresh, bytes.subspan(i, 1));
    }
    found |= lane_bit[lane];
    if (access.kind.feeds_async_copy && !access.kind.is_of_mbarrier) {
      if (!has(copying_garbage_, lane)) copied_[lane] = {};
      std::ranges::copy(bytes, &copied_[lane][access.addresses[lane] % widest_copy]);
      copying_garbage_ |= lane_bit[lane];
    } else if (registers != nullptr) {
      registers->load(access, lane, bytes);
    }
  }
  return found;
}

void Initialisation::write(const Access& access, WrittenBytes& memory, Lanes garbage_read) {
  const bool mixes = access.kind.reads && access.kind.update != AccessKind::Update::exchange;
  for (const int lane : EachLane{access.lanes}) {
    Bytes room{};
    const auto bytes = std::span(room).first(access.width);
    if (access.work != nullptr) {
      if (has(copying_garbage_, lane))
        std::copy_n(&copied_[lane][access.addresses[lane] % widest_copy], access.width,
                    room.begin());
      copying_garbage_ &= ~lane_bit[lane];
    } else if (registers != nullptr && registers->may_hold_garbage()) {
      registers->store(access, lane, bytes);
    }
    if (mixes) {
      Undefined result = joined(bytes);
      if (has(garbage_read, lane))
        result = joined(std::span(loaded_[lane]).first(access.width)) | result;
      if (result) split({UINT64_MAX, result.origin, true}, bytes);
    }
    const auto byte = std::ranges::find_if(bytes, [](UndefinedByte own) { return own.bits != 0; });
    if (byte == bytes.end()) continue;
    memory.spoil(access.position(lane), bytes);
    if (access.region->space == Space::shared) continue;
    const Undefined value = joined({byte, 1});
    const Problem problem = origins.problem_of(value);
    if (problem == Problem::racing_read) origins.confirm(value, Consequence::result, {});
    if (!value.is_computed) continue;
    by_region_[access.region->id].unread = value;
    // Only code without optimisation shows these two, and its results may be thrown away unread.
    if (problem == Problem::unset_variable ||
        (problem == Problem::not_finite && has_stored_non_finite(access, lane)))
      origins.confirm(value, Consequence::result, {});
  }
}

void Initialisation::on_coming_update(const ComingUpdate& update) {
  const Region& region = *update.region;
  if (starts_and_stays_defined(region)) return;
  allocation_of(region).bytes.notice_unseen_writes(region, region.position(update.address),
                                                   update.bytes);
}

GarbageOrigins::Origin Initialisation::origin_of(const Access& access, int lane,
                                                 std::size_t offset) {
  const Region& region = *access.region;
  GarbageOrigins::Origin origin{Problem::unwritten,
                                access.by,
                                lane,
                                access.kind.deed(),
                                &region,
                                access.addresses[lane] + offset,
                                offset == 0 ? access.width : 1};
  ByteSet& targets = by_slot_[access.home()].copy_targets;
  if (region.space != Space::shared) {
    // Whoever described the buffer also fills it. That copy is yet to run, and will show the race.
    if (region.is_described) origin.problem = Problem::not_filled;
    if (region.garbage_byte >= 0) origin.problem = Problem::not_cleared;
  } else if (targets.has_room() && targets.has_any(access.position(lane) + offset, origin.number)) {
    origin.problem = Problem::copy_in_flight;
    if (registers != nullptr) origin.note = note_on_early_read(registers->warp(), access, lane);
  } else {
    origin.problem = Problem::unwritten_shared;
    if (access.kind.is_fragment) origin.note = Note::fragment_takes_tile;
  }
  return origin;
}

bool Initialisation::overtakes_writer(const Access& access, int lane) {
  const Region& region = *access.region;
  const Operation& reader = *access.by.operation;
  if (region.space == Space::shared || region.is_described || reader.graph_launch != 0)
    return false;
  for (const auto& [id, writer] : waiting_writers_) {
    if (id >= reader.id || !region.holds(writer.target, 1)) continue;
    if (reporter_.is_first(Code::uninitialised, access.by.site)) {
      reporter_.report(diagnose({Problem::copy_overtaken,
                                 {access.by.who(lane, access.kind.deed()), writer.whole()},
                                 {{region, access.addresses[lane], access.width}}},
                                access.by.trace(), {writer.origin}, Note::copy_on_other_stream));
    }
    return true;
  }
  return false;
}

// The target counts as unwritten until the copy lands.
void Initialisation::start_copy(const Access& access) {
  SharedMemory& shared = by_slot_[access.home()];
  if (!shared.copy_targets.has_room()) shared.copy_targets.reset(shared_bytes_);
  const Bytes none{};
  for_each_range(access, [&](std::size_t start, std::size_t bytes) {
    shared.copy_targets.insert(start, bytes);
    shared.bytes.defined.erase(start, bytes);
  });
  if (copying_garbage_ == 0 && shared.bytes.stored.is_empty() && shared.arriving.is_empty()) return;
  for (const int lane : EachLane{access.lanes}) {
    // A source is aligned to the copy's width, so its bytes are in one such part of the 16.
    Bytes bytes{};
    for (std::size_t i = 0; i < widest_copy && has(copying_garbage_, lane); ++i) {
      if (copied_[lane][i].bits != 0) bytes[i % access.width] = copied_[lane][i];
    }
    shared.arriving.write(access.position(lane), std::span(bytes).first(access.width));
    shared.bytes.stored.write(access.position(lane), std::span(none).first(access.width));
  }
  copying_garbage_ &= ~access.lanes;
}

void Initialisation::on_copy_landing(const CopyLanding& landing) {
  SharedMemory& shared = by_slot_[landing.slot];
  for (const int lane : EachLane{landing.lanes}) {
    const std::size_t start = landing.region->position(landing.targets[lane]);
    shared.copy_targets.erase(start, landing.width);
    shared.bytes.defined.insert(start, landing.width);
    if (shared.arriving.is_empty()) continue;
    Bytes room;
    const auto bytes = std::span(room).first(landing.width);
    shared.arriving.read(start, bytes);
    shared.bytes.spoil(start, bytes);
  }
}

void Initialisation::on_garbage(const Garbage& garbage) {
  WrittenBytes& memory = allocation_of(*garbage.region).bytes;
  const std::size_t start = garbage.region->position(garbage.start);
  memory.defined.erase(start, garbage.bytes);
  memory.stored.erase(start, garbage.bytes);
}

void Initialisation::on_free(const Region& region) {
  if (region.id >= by_region_.size()) return;
  // If a program never looks at any result, then what it leaves unread is its result.
  if (const Undefined value = by_region_[region.id].unread; value && !has_given_results_)
    origins.confirm(value, Consequence::result, {});
  by_region_[region.id] = {};
}

}  // namespace sim
