#include "common/simulator/driver/stream_order.hpp"

#include <fmt/format.h>

namespace sim {

// Work runs only when the host waits for it, so it is before all that is enqueued afterwards.
bool StreamOrder::Past::is_before(const Operation& later) const {
  const auto awaited = later.waits_for.find(stream);
  return later.id > enqueued_by_then ||
         (awaited != later.waits_for.end() && awaited->second >= place_in_stream);
}

StreamOrder::Past StreamOrder::past_of(const Operation& operation) const {
  return {operation.id,        operation.stream, operation.waits_for.at(operation.stream),
          queue_.operations(), operation.name,   operation.origin};
}

void StreamOrder::begin_life(const Region& region, const Operation& allocation) {
  ended_.erase(region.id);
  if (!region.freed) lives_[region.id] = {past_of(allocation), {}};
}

void StreamOrder::end_life(const Region& region, const Operation* release) {
  if (!region.freed) ended_.insert(region.id);
  const auto life = lives_.extract(region.id);
  if (life.empty() || release == nullptr) return;
  for (const auto& [stream, user] : life.mapped().latest_uses) {
    if (user.is_before(*release)) continue;
    reporter_.report({Severity::hazard,
                      Code::race_between_streams,
                      fmt::format("{} uses {}, and {} frees it without waiting for that", user.name,
                                  region.name, release->name),
                      user.origin,
                      {release->origin}});
  }
}

void StreamOrder::use(const Region& region, const Operation* user) {
  if (!region.is_stream_ordered || region.freed || user == nullptr) return;
  Life& life = lives_[region.id];
  Past& latest = life.latest_uses[user->stream];
  if (latest.id == user->id) return;
  latest = past_of(*user);
  if (life.allocation && life.allocation->is_before(*user)) return;
  if (ended_.contains(region.id)) {
    return reporter_.report(
        {Severity::hazard,
         Code::use_after_free,
         fmt::format("{} uses {}, which has been freed", user->name, region.name),
         user->origin,
         {region.disposal}});
  }
  reporter_.report({Severity::hazard,
                    Code::race_between_streams,
                    fmt::format("{} uses {} without waiting for the stream or the graph's node "
                                "that allocates it",
                                user->name, region.name),
                    user->origin,
                    {region.origin}});
}

}  // namespace sim
