#include "common/simulator/checks/bounds.hpp"

#include "common/simulator/engine/memory/addresses.hpp"

namespace sim {
namespace {

constexpr Address null_page_end = 64 << 10;
constexpr Address host_addresses_start = Address{1} << 40;
constexpr Address host_addresses_end = Address{1} << 48;

Diagnostic outside(const Participant& who, const Element& element, Trace where, Note note) {
  const Region& region = element.region;
  if (region.freed)
    return diagnose({Problem::freed, {who}, element}, std::move(where), {region.disposal}, note);
  const Problem problem = region.space == Space::shared  ? Problem::outside_shared
                          : region.space == Space::local ? Problem::outside_local
                                                         : Problem::outside_buffer;
  return diagnose({problem, {who}, element}, std::move(where), {}, note);
}

Diagnostic far_from_any_region(const StrayAccess& access) {
  const Address address = access.address;
  const bool is_hosts = address >= host_addresses_start && address < host_addresses_end &&
                        (address < addresses::functions ||
                         (address >= addresses::device && !addresses::is_device(address)));
  const Problem problem = address < null_page_end ? Problem::null_pointer
                          : is_hosts              ? Problem::host_pointer
                                                  : Problem::wild_pointer;
  const Deed deed = access.kind.writes ? Deed::writes : Deed::reads;
  return diagnose({problem, {access.by.who(access.lane, deed)}}, access.by.trace());
}

// Whether a thread has gone to the element of its own number, in a grid that was only rounded up.
bool is_surplus_thread(const StrayAccess& access) {
  const Region& region = *access.region;
  const Operation& kernel = *access.by.operation;
  const std::uint64_t block_bytes = volume(kernel.block) * access.width;
  const std::uint64_t own =
      access.by.block * block_bytes + std::uint64_t{access.width} * access.by.thread(access.lane);
  if (region.space == Space::shared || access.address - region.start != own) return false;
  // A test's array has the size that its contract gives. A program's own may be too small.
  return region.is_described || volume(kernel.grid) * block_bytes - region.size < block_bytes;
}

Note note_on_outside(const StrayAccess& access) {
  const Region& region = *access.region;
  if (region.freed)
    return access.by.operation->graph_launch != 0 ? Note::graph_keeps_pointers : Note::none;
  if (access.kind.is_fragment) return Note::fragment_takes_tile;
  const bool is_pack = region.shape.element_size != 0 && access.width > region.shape.element_size;
  if (is_pack && region.holds(access.address, 1)) return Note::pack_ends_outside;
  return is_surplus_thread(access) ? Note::surplus_threads : Note::none;
}

Diagnostic diagnostic_of(const StrayAccess& access) {
  if (access.region == nullptr) return far_from_any_region(access);
  const Participant who = access.by.who(access.lane, access.kind.deed());
  const Element element{*access.region, access.address, access.width};
  if (access.fault == StrayAccess::Fault::outside)
    return outside(who, element, access.by.trace(), note_on_outside(access));
  if (access.fault == StrayAccess::Fault::read_only)
    return diagnose({Problem::constant_written, {who}, element}, access.by.trace());
  return diagnose({Problem::misaligned, {who}, {{*access.region, access.address}}, {access.width}},
                  access.by.trace());
}

}  // namespace

void Bounds::on_stray_access(const StrayAccess& access) {
  const bool goes_on = access.region != nullptr && !access.region->freed &&
                       access.fault == StrayAccess::Fault::outside;
  if (!goes_on || reporter_.is_first(Code::out_of_bounds, access.by.site))
    reporter_.report(diagnostic_of(access));
}

void Bounds::on_host_access(const HostAccess& access) {
  const Region& region = *access.region;
  if (region.is_on_host() && region.holds(access.address, access.bytes)) return;
  if (region.is_registered || !reporter_.is_first(Code::out_of_bounds, access.site)) return;
  const Participant host{access.writes ? Deed::writes : Deed::reads};
  const Element element{region, access.address, access.bytes};
  reporter_.report(region.is_on_host()
                       ? outside(host, element, access.site->trace, Note::none)
                       : diagnose({Problem::device_pointer, {host}, element}, access.site->trace));
}

void Bounds::on_transfer(const Transfer& transfer) {
  if (!transfer.region->freed) return;
  reporter_.report(diagnose({Problem::runs_after_free,
                             {transfer.operation->whole()},
                             {{*transfer.region, transfer.start}}},
                            transfer.operation->origin, {transfer.region->disposal}));
}

void Bounds::on_bad_format(const BadFormat& format) {
  if (!reporter_.is_first(Code::printf_format, format.by.site)) return;
  Diagnostic diagnostic =
      diagnose({Problem::bad_format, {format.by.who(format.lane)}}, format.by.trace());
  diagnostic.detail = format.conversion;
  reporter_.report(diagnostic);
}

void Bounds::on_misuse(const Misuse& misuse) {
  Evidence evidence{misuse.problem, {misuse.by.who(misuse.lane)}, {}, misuse.numbers};
  if (!reporter_.is_first(diagnose(evidence, {}).code, misuse.by.site)) return;
  if (misuse.region != nullptr) evidence.element = {*misuse.region, misuse.address};
  Diagnostic diagnostic = diagnose(evidence, misuse.by.trace());
  if (misuse.other_site != nullptr) diagnostic.others = {misuse.other_site->trace};
  reporter_.report(diagnostic);
}

void Bounds::on_trap(const Trap& trap) {
  Diagnostic diagnostic = diagnose({trap.cause, {trap.by.who(trap.lane)}}, trap.by.trace());
  diagnostic.detail = trap.condition;
  reporter_.report(diagnostic);
}

}  // namespace sim
