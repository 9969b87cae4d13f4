// The rows of `./workbook bench`: an exercise beside the fastest other way to do its job.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "common/lab/measure/graph.hpp"
#include "common/lab/measure/limits.hpp"
#include "common/lab/measure/timing.hpp"

namespace lab {

struct Comparison {
  std::string work;
  std::string peer;
  Timing our_time;
  Timing peer_time;
  Floor floor;
  Timing replayed = {};  // ours again, from a graph
  std::string note = {};
};

inline Comparison compare(const std::string& work, const Task& ours, const std::string& peer,
                          const Task& theirs, const Needs& needs, Stopwatch stopwatch = by_events) {
  const std::vector<Timing> times = time_in_turn({ours, theirs}, stopwatch);
  return {work, peer, times[0], times[1], floor_of(needs)};
}

inline Comparison compare_graphs(const std::string& work, const Task& ours, const std::string& peer,
                                 const Task& theirs, const Needs& needs) {
  const std::vector<Timing> times = time_from_graphs({ours, theirs});
  return {work, peer, times[0], times[1], floor_of(needs), {}, from_graphs_note};
}

inline constexpr double no_target = NAN;

struct BenchRow {
  std::string exercise;
  double target;  // for the peer's time over ours, on an H100
  std::function<Comparison()> measure;
};

inline std::vector<BenchRow> bench_rows;

// A chapter declares its rows by defining one of these.
struct Bench {
  Bench(std::initializer_list<BenchRow> rows) { bench_rows.insert(bench_rows.end(), rows); }
};

}  // namespace lab
