#include "tests/ch08/overlap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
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

struct Interval {
  double start;
  double end;
};

using Schedule = std::array<std::vector<Interval>, stages.size()>;

// Places the work piece by piece, taking each time the one that can start first.
class IdealCard {
 public:
  IdealCard(const Work& work, bool host_waits)
      : work_(work), host_waits_(host_waits), ends_(work.size(), unplaced) {
    for (std::size_t i = 0; i < work.size(); ++i) {
      const sim::Operation& operation = work[i].operation;
      streams_[operation.stream][operation.waits_for.at(operation.stream)] = i;
    }
    for (const auto& [number, pieces] : streams_) next_[number] = pieces.begin();
  }

  Schedule schedule() {
    std::array<double, stages.size()> totals{};
    for (std::size_t s = 0; s < stages.size(); ++s)
      totals[s] = static_cast<double>(total(work_, stages[s]));
    while (!next_.empty()) {
      const auto first = std::ranges::min_element(next_, {}, [&](const auto& stream) {
        return std::pair(earliest_start(work_[stream.second->second]),
                         work_[stream.second->second].operation.id);
      });
      const std::size_t i = first->second->second;
      double time = earliest_start(work_[i]);
      for (std::size_t s = 0; s < stages.size(); ++s) {
        if (work_[i].*stages[s] == 0) continue;
        const double start = std::max(time, free_from(s));
        time = start + static_cast<double>(work_[i].*stages[s]) / totals[s];
        engines_[s].push_back({start, time});
      }
      ends_[i] = time;
      if (++first->second == streams_[first->first].end()) next_.erase(first);
    }
    return engines_;
  }

 private:
  using Pieces = std::map<std::uint64_t, std::size_t>;  // indices, by their place in a stream
  static constexpr double unplaced = HUGE_VAL;

  double free_from(std::size_t stage) const {
    return engines_[stage].empty() ? 0 : engines_[stage].back().end;
  }

  double earliest_start(const QueuedWork& piece) {
    double time = 0;
    for (const auto& [stream, place] : piece.operation.waits_for) {
      // A place may be that of an event, which has no entry.
      const auto later =
          streams_[stream].upper_bound(place - (stream == piece.operation.stream ? 1 : 0));
      if (later != streams_[stream].begin()) time = std::max(time, ends_[std::prev(later)->second]);
    }
    for (std::size_t i = 0; host_waits_ && i < piece.finished_before && time != unplaced; ++i) {
      if (work_[i].waiting_thread == piece.thread) time = std::max(time, ends_[i]);
    }
    const auto stage = std::ranges::find_if(stages, [&](Stage each) { return piece.*each != 0; });
    return stage == stages.end() ? time : std::max(time, free_from(stage - stages.begin()));
  }

  const Work& work_;
  bool host_waits_;
  std::vector<double> ends_;
  std::map<std::size_t, Pieces> streams_;
  std::map<std::size_t, Pieces::const_iterator> next_;  // of the streams that have more
  Schedule engines_;
};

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
  const auto [in, kernels, out] = IdealCard(work, host_waits).schedule();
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
    return because("This goes on the default stream, which cannot overlap with any blocking stream",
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
