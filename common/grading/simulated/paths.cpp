#include "common/grading/simulated/paths.hpp"

#include <set>
#include <utility>

#include "common/grading/options.hpp"
#include "common/grading/remote/runner.hpp"
#include "common/simulator/include/child.hpp"
#include "common/simulator/include/event_file.hpp"
#include "common/simulator/include/simulation.hpp"

namespace grading {

namespace {

// A hash table, made before any copy of the process is.
constexpr std::size_t size = 1 << 17;
auto* const slots =
    static_cast<std::uint64_t*>(sim::share_with_children(size * sizeof(std::uint64_t)));

}  // namespace

bool is_new_feature(std::uint64_t feature) {
  for (std::size_t tries = 0, slot = feature / 8 % size; tries < size;
       ++tries, slot = (slot + 1) % size) {
    if (slots[slot] == feature) return false;
    if (slots[slot] == 0) return slots[slot] = feature, true;
  }
  return false;
}

bool publish_coverage() {
  std::set<sim::Frame> places;
  bool has_news = false;
  const auto visit = [&](std::uintptr_t identity, const sim::Trace& place) {
    if (!is_new_feature(identity)) return;
    has_news = true;
    places.insert(place.begin(), place.end());
  };
  sim::simulation().visit_coverage(visit);
  for (const std::uint64_t block : remote::host_coverage().blocks)
    visit(block, {remote::frame_at(block)});
  if (places.empty() || options().coverage_file.empty()) return has_news;
  static const sim::EventFile file = [] {
    sim::EventFile opened;
    opened.open(options().coverage_file);
    return opened;
  }();
  file.write(sim::EventType::ran, {.places = {sim::Trace(places.begin(), places.end())}});
  return true;
}

}  // namespace grading
