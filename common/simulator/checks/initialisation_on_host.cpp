// What copies and host code read and write.
#include "common/simulator/checks/initialisation.hpp"
#include "common/simulator/engine/memory/addresses.hpp"

namespace sim {
namespace {

// Where the elements are unknown, this many bytes get the benefit of the doubt if any is defined.
constexpr std::size_t piece_with_padding = 16;

}  // namespace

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

bool Initialisation::check_result(const Region& region, std::size_t start, std::size_t bytes) {
  WrittenBytes& memory = allocation_of(region).bytes;
  const std::size_t piece =
      region.shape.element_size != 0 ? region.shape.element_size : piece_with_padding;
  const std::size_t first = region.position(region.start);
  for (std::size_t at = start; at < start + bytes && !memory.stored.is_empty(); ++at) {
    if (memory.defined.has_any_of_piece(at, 1)) continue;
    const UndefinedByte byte = memory.stored.at(at);
    const std::size_t own_piece = at - (at - first) % piece;
    if (byte.bits == 0 ||
        (byte.is_computed == 0 &&
         memory.defined.has_any(own_piece, std::min(piece, first + region.size - own_piece))))
      continue;
    origins.confirm(joined({&byte, 1}), Consequence::result, {});
    return true;
  }
  return false;
}

void Initialisation::copy_within_device(const Transfer& transfer, const WrittenBytes& memory) {
  const std::size_t start = transfer.region->position(transfer.start);
  Undefined fresh;
  for (std::size_t i = 0; i < transfer.bytes; ++i) {
    if (memory.defined.has_any_of_piece(start + i, 1)) continue;
    UndefinedByte byte = memory.stored.at(start + i);
    if (byte.bits == 0 && !fresh) {
      fresh = origins.add({.problem = Problem::unwritten_copied,
                           .by = {transfer.operation},
                           .region = transfer.region,
                           .address = transfer.start + i,
                           .number = 1});
    }
    if (byte.bits == 0) split(fresh, {&byte, 1});
    in_transit_.write(i, {&byte, 1});
  }
}

void Initialisation::on_transfer(const Transfer& transfer) {
  const Region& region = *transfer.region;
  const bool stays_on_device = addresses::is_device(transfer.operation->target);
  has_given_results_ = has_given_results_ || !stays_on_device;
  if (region.freed || (starts_and_stays_defined(region) && in_transit_.is_empty())) return;
  Allocation& allocation = allocation_of(region);
  WrittenBytes& memory = allocation.bytes;
  const std::size_t start = region.position(transfer.start);
  if (!region.starts_initialised && !region.is_on_host()) suspect_split_element(transfer);
  allocation.unread = {};
  if (transfer.writes) {
    memory.defined.insert(start, transfer.bytes);
    for (std::size_t i = 0; i < transfer.bytes && !in_transit_.is_empty(); ++i)
      memory.spoil(start + i, std::array{in_transit_.at(i)});
    return in_transit_.clear();
  }

  memory.notice_unseen_writes(region, start, transfer.bytes);
  if (memory.defined.has_all(start, transfer.bytes)) return;
  if (stays_on_device) return copy_within_device(transfer, memory);
  // A grader compares its own arrays, and says more about a part that is left unwritten.
  if (check_result(region, start, transfer.bytes) || region.garbage_byte >= 0) return;
  for (std::size_t at = start; at < start + transfer.bytes;
       at += piece_with_padding - at % piece_with_padding) {
    if (!memory.is_piece_unwritten(at, piece_with_padding)) continue;
    if (!reporter_.is_first(Code::uninitialised, &region)) return;
    // A program may copy a whole buffer of which it has filled only a part.
    const Problem problem = memory.defined.has_any(start, transfer.bytes)
                                ? Problem::partly_written_copied
                                : Problem::unwritten_copied;
    return reporter_.report(
        diagnose({problem, {transfer.operation->whole()}, {{region, region.base + at}}},
                 transfer.operation->origin));
  }
}

void Initialisation::on_host_access(const HostAccess& access) {
  const Region& region = *access.region;
  if (!region.is_on_host() || !region.holds(access.address, access.bytes)) return;
  has_given_results_ = has_given_results_ || !access.writes;
  if (starts_and_stays_defined(region)) return;
  WrittenBytes& memory = allocation_of(region).bytes;
  const std::size_t start = region.position(access.address);
  if (access.writes) return memory.defined.insert(start, access.bytes);
  // Work that is yet to run may write here, and will then show that the host has not waited.
  if (unfinished_ > 0) return;
  memory.notice_unseen_writes(region, start, access.bytes);
  if (memory.defined.has_all(start, access.bytes) || check_result(region, start, access.bytes))
    return;
  if (memory.defined.has_any(start, access.bytes) || !memory.is_unwritten(start) ||
      !reporter_.is_first(Code::uninitialised, access.site))
    return;
  reporter_.report(diagnose(
      {Problem::unwritten_on_host, {{Deed::reads}}, {{region, access.address, access.bytes}}},
      access.site->trace));
}

}  // namespace sim
