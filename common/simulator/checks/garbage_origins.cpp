#include "common/simulator/checks/garbage_origins.hpp"

namespace sim {
namespace {

constexpr std::size_t most_origins = 1 << 18;
// After these, the last one stands for all that the instruction reads in that launch.
constexpr std::uint32_t most_origins_of_site = 1024;

Diagnostic diagnostic_of_origin(const GarbageOrigins::Origin& origin) {
  const Actor& by = origin.by;
  Evidence evidence{origin.problem,
                    {by.site != nullptr ? by.who(origin.lane, origin.deed) : by.operation->whole()},
                    {},
                    {origin.number}};
  if (origin.region != nullptr) evidence.element = {*origin.region, origin.address, origin.number};
  return diagnose(evidence, by.site != nullptr ? by.trace() : by.operation->origin, {},
                  origin.note);
}

}  // namespace

Undefined GarbageOrigins::add(const Origin& origin) {
  if (!operation_ || operation_->id != origin.by.operation->id) {
    operation_ = std::make_shared<const Operation>(*origin.by.operation);
    tallies_.clear();
  }
  Tally& tally = tallies_[origin.by.site];
  if (tally.count < most_origins_of_site) {
    tally = {tally.count + 1, static_cast<std::uint32_t>(added_++ % most_origins)};
    if (tally.latest == records_.size()) records_.emplace_back();
    records_[tally.latest] = {origin, operation_};
    records_[tally.latest].origin.by.operation = operation_.get();
  }
  return {UINT64_MAX, tally.latest};
}

bool GarbageOrigins::suspect(const Origin& origin) {
  if (!reporter_.is_first(Code::uninitialised, origin.by.site)) return false;
  reporter_.report(diagnostic_of_origin(origin));
  return true;
}

void GarbageOrigins::confirm(const Undefined& value, Consequence consequence, const Trace& where) {
  // After a race or an overrun, garbage is usually no more than what that has led to.
  if (reporter_.has_hazard_other_than_garbage()) return;
  const Origin& origin = records_[value.origin].origin;
  if (origin.problem == Problem::not_finite) {
    if (consequence == Consequence::result && reporter_.is_first(Code::not_finite, this))
      reporter_.report(diagnostic_of_origin(origin));
    return;
  }
  const void* place = origin.by.site != nullptr ? static_cast<const void*>(origin.by.site)
                                                : static_cast<const void*>(origin.region);
  if (!reporter_.is_first(Code::not_cleared, place)) return;  // a code that suspect() does not use
  Diagnostic diagnostic = diagnostic_of_origin(origin);
  diagnostic.severity = Severity::hazard;
  diagnostic.consequence = consequence;
  if (consequence != Consequence::result) diagnostic.others = {where};
  reporter_.report(diagnostic);
}

}  // namespace sim
