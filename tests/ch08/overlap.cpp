#include "tests/ch08/overlap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/grading/report.hpp"
#include "tests/ch08/topics.hpp"

using namespace grading;

namespace ch08 {
namespace {

using Work = std::vector<QueuedWork>;
using Stage = std::uint64_t QueuedWork::*;

constexpr std::array<Stage, 3> stages{&QueuedWork::bytes_from_pinned, &QueuedWork::bytes_written,
                                      &QueuedWork::bytes_to_pinned};
constexpr double least_overlap = 0.4;

std::uint64_t total(const Work& work, Stage stage) {
  std::uint64_t bytes = 0;
  for (const QueuedWork& each : work) bytes += each.*stage;
  return bytes;
}

// When each piece of work ends, by its stream and its place in that.
class EndTimes {
 public:
  double& of(const sim::Operation& operation) {
    return ends_[operation.stream][operation.waits_for.at(operation.stream)];
  }

  // A place may be that of an event, which has no entry.
  double latest_within(const sim::VectorClock& awaited) {
    double latest = 0;
    for (const auto& [stream, place] : awaited) {
      const auto later = ends_[stream].upper_bound(place);
      if (later != ends_[stream].begin()) latest = std::max(latest, std::prev(later)->second);
    }
    return latest;
  }

 private:
  std::map<std::size_t, std::map<std::uint64_t, double>> ends_;
};

struct Interval {
  double start;
  double end;
};

using Schedule = std::array<std::vector<Interval>, stages.size()>;

Schedule schedule(const Work& work, bool host_waits) {
  Work as_queued = work;
  std::ranges::sort(as_queued, {}, [](const QueuedWork& each) { return each.operation.id; });
  std::array<double, stages.size()> totals{};
  for (std::size_t s = 0; s < stages.size(); ++s)
    totals[s] = static_cast<double>(total(work, stages[s]));

  Schedule engines;
  EndTimes ends;
  double host = 0;
  std::size_t awaited = 0;
  for (const QueuedWork& each : as_queued) {
    for (; host_waits && awaited < each.finished_before; ++awaited)
      host = std::max(host, ends.of(work[awaited].operation));
    double time = std::max(host, ends.latest_within(each.operation.waits_for));
    for (std::size_t s = 0; s < stages.size(); ++s) {
      if (each.*stages[s] == 0) continue;
      const double start = engines[s].empty() ? time : std::max(time, engines[s].back().end);
      time = start + static_cast<double>(each.*stages[s]) / totals[s];
      engines[s].push_back({start, time});
    }
    ends.of(each.operation) = time;
  }
  return engines;
}

// The time during which any of them runs.
double covered(std::initializer_list<std::vector<Interval>> engines) {
  std::vector<Interval> all;
  for (const auto& engine : engines) all.insert(all.end(), engine.begin(), engine.end());
  std::ranges::sort(all, {}, &Interval::start);
  double time = 0;
  double reached = 0;
  for (const auto& [start, end] : all) {
    time += std::max(0.0, end - std::max(start, reached));
    reached = std::max(reached, end);
  }
  return time;
}

// The share of the kernels' time during which a copy runs too.
double overlap_of(const Work& work, bool host_waits) {
  const auto [in, kernels, out] = schedule(work, host_waits);
  return std::max(0.0, covered({kernels}) + covered({in, out}) - covered({in, kernels, out}));
}

// Adds the reason why there is too little overlap, if one is plain.
Finding explain(const Work& work, const std::string& text) {
  const auto because = [&](const char* reason, const QueuedWork& culprit) {
    return Finding{no_overlap, text + ".\n" + reason, culprit.operation.origin};
  };
  const auto stream_of = [](const QueuedWork& each) { return each.operation.stream; };

  const QueuedWork& largest = *std::ranges::max_element(work, {}, stages[0]);
  if (2 * largest.bytes_from_pinned > total(work, stages[0]))
    return because("This one copy takes most of the array, or all of it. Use smaller pieces",
                   largest);
  if (std::cmp_equal(std::ranges::count(work, stream_of(largest), stream_of), work.size()))
    return because("All the work is on one stream, which does one thing at a time", largest);
  if (overlap_of(work, /*host_waits=*/false) >= least_overlap) {
    const auto is_late = [](const QueuedWork& each) { return each.finished_before > 0; };
    return because(
        "The host waits for earlier work before it queues this. Queue it all, and then wait",
        *std::ranges::find_if(work, is_late));
  }
  const auto joins_streams = [](const QueuedWork& each) {
    return each.operation.stream == 0 && each.operation.waits_for.size() > 1;
  };
  if (const auto found = std::ranges::find_if(work, joins_streams); found != work.end())
    return because("This goes on the default stream, which takes turns with all blocking streams",
                   *found);
  return {
      no_overlap,
      text +
          ".\nTo see what waits for what: ./workbook profile streamed_scramble --html page.html"};
}

}  // namespace

void expect_overlap(const Work& work, std::uint64_t bytes) {
  for (const auto& [stage, way] : {std::pair{stages[0], "from"}, {stages[2], "to"}}) {
    const std::uint64_t copied = total(work, stage);
    expect_technique(
        copied >= bytes,
        {no_overlap, fmt::format("copies take {} bytes {} pinned memory, but host_pinned has {}",
                                 copied, way, bytes)});
  }
  const double overlap = overlap_of(work, /*host_waits=*/true);
  const std::string text = fmt::format(
      "on an ideal card, a copy runs during {:.0f}% of the kernels' time", 100 * overlap);
  if (overlap < least_overlap) {
    fail(explain(work, fmt::format("{}, where {:.0f}% is needed", text, 100 * least_overlap)),
         kind::technique);
  }
  note(text);
}

}  // namespace ch08
