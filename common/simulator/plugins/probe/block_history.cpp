#include "common/simulator/plugins/probe/block_history.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace profile {
namespace {

constexpr double most_cycles_shown = 12'000;  // a dozen stages of a large product

// The time between `from` and `to` that at least one of the intervals covers.
double covered(std::vector<std::pair<double, double>> intervals, double from, double to) {
  std::ranges::sort(intervals);
  double sum = 0;
  for (const auto& [start, end] : intervals) {
    sum += std::max(std::min(end, to) - std::max(start, from), 0.0);
    from = std::max(from, end);
  }
  return sum;
}

// `mark(from, to)` gives the character for a moment.
template <typename Mark>
std::string picture_of(const BlockTimeline& whole, Mark mark) {
  std::string picture;
  const double step = whole.cycles_shown / Track::moments;
  for (std::size_t i = 0; i < Track::moments; ++i)
    picture += mark(static_cast<double>(i) * step, static_cast<double>(i + 1) * step);
  return picture;
}

}  // namespace

void BlockHistory::add_work(const sim::AsyncWork& work, double start, double end) {
  warps_[work.by.warp].loads |= work.kind == Kind::bulk_load;
  warps_[work.by.warp].multiplies |= work.kind == Kind::product;
  units_[work.kind].emplace_back(start, end);
}

void BlockHistory::add_wait(int warp, std::size_t line, double start, double end) {
  if (end <= start) return;
  warps_[warp].waits.emplace_back(start, end);
  warps_[warp].by_line[line] += end - start;
}

Track BlockHistory::track_of(const WarpHistory& warp, const BlockTimeline& whole) {
  const double waiting = covered(warp.waits, 0, warp.end);
  const auto longest =
      std::ranges::max_element(warp.by_line, {}, [](const auto& entry) { return entry.second; });
  const auto mark = [&](double from, double to) {
    return from >= warp.end ? ' ' : 2 * covered(warp.waits, from, to) > to - from ? '.' : '#';
  };
  return {"", picture_of(whole, mark), (warp.end - waiting) / whole.cycles, waiting / whole.cycles,
          longest == warp.by_line.end() ? 0 : longest->first};
}

BlockTimeline BlockHistory::timeline() const {
  BlockTimeline whole;
  for (const auto& [index, warp] : warps_) whole.cycles = std::max(whole.cycles, warp.end);
  if (units_.empty() || whole.cycles == 0) return {};
  whole.cycles_shown = std::min(whole.cycles, most_cycles_shown);

  // A warp stands for those after it in its warpgroup that have the same role.
  std::pair<int, std::string> latest;
  for (const auto& [index, warp] : warps_) {
    const std::string role = warp.loads && !warp.multiplies ? "producer" : "consumer";
    const bool is_idle = !warp.loads && !warp.multiplies && warp.end < whole.cycles / 4;
    if (is_idle || std::exchange(latest, {index / 4, role}) == std::pair(index / 4, role)) continue;
    whole.tracks.push_back(track_of(warp, whole));
    whole.tracks.back().name = fmt::format("warp {}, {}", index, role);
  }
  constexpr std::array names{"copies in", "copies out", "tensor cores"};
  for (const auto& unit : units_) {
    const auto mark = [&](double from, double to) {
      return 2 * covered(unit.second, from, to) > to - from ? '#' : ' ';
    };
    whole.tracks.push_back({names.at(static_cast<std::size_t>(unit.first)), picture_of(whole, mark),
                            covered(unit.second, 0, whole.cycles) / whole.cycles});
  }
  return whole;
}

}  // namespace profile
