#include "common/simulator/checks/initialisation.hpp"

namespace sim {
namespace {

constexpr std::size_t copied_piece = 16;

}  // namespace

ByteSet& Initialisation::written_in(const Region& region) {
  if (by_region_.size() <= region.id) by_region_.resize(region.id + 1);
  ByteSet& written = by_region_[region.id];
  if (!written.has_room()) written.reset(region.capacity);
  return written;
}

void Initialisation::on_enqueue(const Operation& operation) {
  if (operation.target != 0) waiting_writers_.emplace(operation.id, operation);
}

void Initialisation::on_start(const Operation& operation) {
  waiting_writers_.erase(operation.id);
  has_passed_barrier_ = has_used_shared_ = false;
}

const Operation* Initialisation::overtaken_writer(const Region& region,
                                                  const Operation& reader) const {
  for (const auto& [id, writer] : waiting_writers_) {
    if (id < reader.id && reader.graph_launch == 0 && region.holds(writer.target, 1))
      return &writer;
  }
  return nullptr;
}

void Initialisation::on_block_start(const BlockStart& start) {
  if (by_slot_.size() <= start.slot) by_slot_.resize(start.slot + 1);
  by_slot_[start.slot].reset(start.shared_bytes);
  copy_targets_.resize(by_slot_.size());
  copy_targets_[start.slot] = {};
  shared_bytes_ = start.shared_bytes;
}

void Initialisation::on_access(const Access& access) {
  const Region& region = *access.region;
  if (region.starts_initialised) return;
  const bool is_shared = region.space == Space::shared;
  has_used_shared_ = has_used_shared_ || is_shared;
  ByteSet& written = is_shared ? by_slot_[access.by.slot] : written_in(region);
  if (!is_shared && written.count() >= region.size) return;
  if (access.kind.issues_async_copy) return start_copy(access);

  const bool reads = access.kind.reads && access.kind.update != AccessKind::Update::exchange;
  if (access.pattern == Access::Pattern::scattered) {
    if (reads) check_read(access, written);
    if (!access.kind.writes) return;
    for (const int lane : EachLane{access.lanes})
      written.insert(access.position(lane), access.width);
    return;
  }
  const std::size_t start = access.position(first_of(access.lanes));
  const std::size_t bytes = access.position(last_of(access.lanes)) + access.width - start;
  if (reads && !written.has_all(start, bytes)) check_read(access, written);
  if (access.kind.writes) written.insert(start, bytes);
}

// The target counts as unwritten until the copy lands.
void Initialisation::start_copy(const Access& access) {
  ByteSet& targets = copy_targets_[access.by.slot];
  if (!targets.has_room()) targets.reset(shared_bytes_);
  for (const int lane : EachLane{access.lanes}) {
    targets.insert(access.position(lane), access.width);
    by_slot_[access.by.slot].erase(access.position(lane), access.width);
  }
}

void Initialisation::check_read(const Access& access, const ByteSet& written) {
  const std::size_t piece =
      access.kind.is_only_copied ? std::max<std::size_t>(copied_piece, access.width) : access.width;
  for (const int lane : EachLane{access.lanes}) {
    if (!written.has_any_of_piece(access.position(lane), piece)) return report(access, lane);
  }
}

void Initialisation::report(const Access& access, int lane) {
  if (!reporter_.is_first(Code::uninitialised, access.by.site)) return;
  const Region& region = *access.region;
  Evidence evidence{Problem::unwritten,
                    {access.by.who(lane, access.kind.deed())},
                    {{region, access.addresses[lane], access.width}}};
  Note note = Note::none;
  std::vector<Trace> others;
  ByteSet& targets = copy_targets_[access.by.slot];
  if (region.space == Space::shared && targets.has_room() &&
      targets.has_any(access.position(lane), access.width)) {
    evidence.problem = Problem::copy_in_flight;
  } else if (region.space == Space::shared) {
    evidence.problem = Problem::unwritten_shared;
    if (access.kind.is_fragment) note = Note::fragment_takes_tile;
  } else if (region.garbage_byte >= 0) {
    evidence.problem = Problem::not_cleared;
  } else if (region.is_described) {
    // Whoever described the buffer also fills it. That copy is yet to run, and will show the race.
    evidence.problem = Problem::not_filled;
  } else if (const Operation* late = overtaken_writer(region, *access.by.operation)) {
    evidence.problem = Problem::copy_overtaken;
    evidence.participants.push_back(late->whole());
    note = Note::copy_on_other_stream;
    others = {late->origin};
  }
  reporter_.report(diagnose(evidence, access.by.trace(), others, note));
}

// A count of elements, or the size of another type, has probably been given for the bytes.
void Initialisation::suspect_split_element(const Transfer& transfer) {
  const Region& region = *transfer.region;
  const std::size_t element = region.shape.element_size;
  if (element == 0 || element > sizeof(double) || transfer.start != region.start ||
      transfer.bytes % element == 0 || !reporter_.is_first(Code::byte_count, &region))
    return;
  reporter_.report(diagnose({Problem::split_element,
                             {transfer.operation->whole()},
                             {{region, transfer.start}},
                             {transfer.bytes, element}},
                            transfer.operation->origin));
}

void Initialisation::on_transfer(const Transfer& transfer) {
  const Region& region = *transfer.region;
  if (region.starts_initialised || region.freed) return;
  ByteSet& written = written_in(region);
  const std::size_t start = region.position(transfer.start);
  suspect_split_element(transfer);
  if (transfer.writes) return written.insert(start, transfer.bytes);
  if (region.garbage_byte >= 0 || written.has_all(start, transfer.bytes)) return;
  for (std::size_t at = start; at < start + transfer.bytes;
       at += copied_piece - at % copied_piece) {
    if (written.has_any_of_piece(at, copied_piece)) continue;
    if (!reporter_.is_first(Code::uninitialised, &region)) return;
    // A program may copy a whole buffer of which it has filled only a part.
    const Problem problem = written.has_any(start, transfer.bytes) ? Problem::partly_written_copied
                                                                   : Problem::unwritten_copied;
    return reporter_.report(
        diagnose({problem, {transfer.operation->whole()}, {{region, region.base + at}}},
                 transfer.operation->origin));
  }
}

void Initialisation::on_unset_value(const UnsetValue& use) {
  if (!reporter_.is_first(Code::unset_variable, use.by.site)) return;
  reporter_.report(
      diagnose({Problem::unset_variable, {use.by.who(use.lane)}}, use.by.trace(), {},
               has_passed_barrier_ && !has_used_shared_ ? Note::nothing_is_shared : Note::none));
}

void Initialisation::on_garbage(const Garbage& garbage) {
  written_in(*garbage.region).erase(garbage.region->position(garbage.start), garbage.bytes);
}

void Initialisation::on_free(const Region& region) {
  if (region.id < by_region_.size()) by_region_[region.id] = {};
}

}  // namespace sim
