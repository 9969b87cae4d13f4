#include "common/simulator/checks/bounds.hpp"

#include <fmt/format.h>

#include "common/simulator/engine/memory/addresses.hpp"
#include "common/simulator/include/wording.hpp"

namespace sim {
namespace {

constexpr Address null_page_end = 64 << 10;
constexpr Address host_addresses_end = Address{1} << 48;

Diagnostic outside(const Region& region, const std::string& account, Trace where) {
  if (region.freed) {
    return {Severity::fatal,
            Code::use_after_free,
            account + ", which has been freed",
            std::move(where),
            {region.disposal}};
  }
  const Code code = region.space == Space::shared  ? Code::shared_out_of_bounds
                    : region.space == Space::local ? Code::array_index
                                                   : Code::out_of_bounds;
  return {Severity::hazard,
          code,
          fmt::format("{}, but {} has {}", account,
                      region.name.starts_with("the ") ? "it" : region.name, region.extent()),
          std::move(where),
          {},
          Note::none,
          region.name,
          region.is_described ? Trace() : region.origin};
}

Diagnostic far_from_any_region(const StrayAccess& access) {
  const Address address = access.address;
  const bool is_null = address < null_page_end;
  const bool is_hosts = address >= addresses::device && !addresses::is_device(address) &&
                        address < host_addresses_end;
  return {
      Severity::fatal, is_hosts ? Code::host_pointer : Code::wild_pointer,
      fmt::format("{} {} {}", access.by.who(access.lane), access.kind.writes ? "writes" : "reads",
                  is_null ? "through a null pointer" : "memory that is not on the device"),
      access.by.trace()};
}

Note note_on_outside(const StrayAccess& access) {
  const Region& region = *access.region;
  if (region.freed)
    return access.by.operation->graph_launch != 0 ? Note::graph_keeps_pointers : Note::none;
  if (access.kind.is_fragment) return Note::fragment_takes_tile;
  const bool is_pack = region.shape.element_size != 0 && access.width > region.shape.element_size;
  return is_pack && region.holds(access.address, 1) ? Note::pack_ends_outside : Note::none;
}

Diagnostic diagnostic_of(const StrayAccess& access) {
  if (access.region == nullptr) return far_from_any_region(access);
  const Region& region = *access.region;
  const std::string who = access.by.who(access.lane);
  const std::string account = account_of(who, access.kind, region, access.address, access.width);
  if (access.fault == StrayAccess::Fault::outside) {
    Diagnostic diagnostic = outside(region, account, access.by.trace());
    diagnostic.note = note_on_outside(access);
    return diagnostic;
  }
  if (access.fault == StrayAccess::Fault::read_only) {
    return {Severity::fatal, Code::wild_pointer, account + ", which is in constant memory",
            access.by.trace()};
  }
  return {Severity::fatal, Code::misaligned,
          fmt::format("{0} {1} {2} bytes at {3}, but its address is not a multiple of {2}", who,
                      verb_for(access.kind), access.width, region.spell(access.address, 1)),
          access.by.trace()};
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
  const std::string account =
      account_of(host_code, {.reads = !access.writes, .writes = access.writes}, region,
                 access.address, access.bytes);
  reporter_.report(region.is_on_host()
                       ? outside(region, account, access.site->trace)
                       : Diagnostic{Severity::fatal, Code::device_pointer,
                                    account + ", which is in device memory", access.site->trace});
}

void Bounds::on_transfer(const Transfer& transfer) {
  if (!transfer.region->freed) return;
  reporter_.report(
      {Severity::fatal,
       Code::use_after_free,
       fmt::format("{} runs after {} is freed", transfer.operation->name, transfer.region->name),
       transfer.operation->origin,
       {transfer.region->disposal}});
}

void Bounds::on_trap(const Trap& trap) {
  const auto report = [&](Code code, const std::string& what) {
    reporter_.report({Severity::fatal, code, trap.by.who(trap.lane) + ' ' + what, trap.by.trace()});
  };
  switch (trap.cause) {
    case Trap::Cause::instruction:
      return report(Code::assertion, "calls __trap()");
    case Trap::Cause::grid_barrier:
      return report(Code::grid_barrier, "waits for its whole grid, after an ordinary launch");
    case Trap::Cause::assertion:
      return report(Code::assertion, "fails the assertion " + trap.condition);
    case Trap::Cause::stack_overflow:
      return report(Code::crash, "calls functions so deeply that its stack is full");
    case Trap::Cause::bad_call:
      return report(Code::wild_pointer, "calls through a pointer that is not to a device function");
    case Trap::Cause::bad_free:
      return report(Code::foreign_free,
                    "frees memory that no kernel has allocated, or that is freed already");
    case Trap::Cause::bad_texture:
      return report(Code::wild_pointer,
                    "uses a texture or surface object that has been destroyed or never created");
    case Trap::Cause::outside_surface:
      return report(Code::out_of_bounds, "touches a place outside its surface");
    case Trap::Cause::local_atomic:
      return report(Code::wild_pointer, "makes an atomic update of its own local variable");
  }
}

}  // namespace sim
