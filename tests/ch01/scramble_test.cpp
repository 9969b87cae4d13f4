#include "chapters/ch01/contract.hpp"
#include "common/grading/backend.hpp"
#include "common/grading/grading.hpp"

using namespace grading;

namespace {

using Words = std::vector<std::uint32_t>;

// Takes a cache-sized piece through all the rounds, so that the inner loop is vectorised.
void scramble_on_cpu(std::span<std::uint32_t> values, int rounds) {
  constexpr std::size_t piece = 1024;
  for (std::size_t start = 0; start < values.size(); start += piece) {
    for (int round = 0; round < rounds; ++round) {
      for (std::uint32_t& x : values.subspan(start, std::min(piece, values.size() - start))) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
      }
    }
  }
}

void check(Case& c) {
  const std::size_t n = c["n"];
  const int rounds = c.integer("rounds");
  const auto values = c.on_host<std::uint32_t>(
      "host_values", n, c["pinned"] == 1 ? Memory::pinned : Memory::pageable);
  const auto on_cpu = [=] {
    Words results(values.period.begin(), values.period.end());
    scramble_on_cpu(results, rounds);
    return results;
  };
  const double steps = static_cast<double>(n) * rounds;
  c.needs({8 * static_cast<double>(n), 2 * steps});
  c.rate(1e-9 * steps, "billion rounds/s");
  c.race("one CPU core", [=] { keep(on_cpu().data()); });
  c.call_blocking([&] { workbook::scramble(values, n, rounds); });
  const Words right = on_cpu();
  c.expect(
      values, [&](std::size_t i) { return right[i % right.size()]; },
      [&](const Finding& plain, const Words& actual, std::size_t) {
        if (!std::ranges::equal(actual, values.period)) return plain;
        return Finding{topic::nothing_written, "host_values is unchanged when the call returns"};
      });
  expect(!backend::is_simulator || c.is_sample() || c.trial().activity().bytes_written >= 4 * n,
         {topic::cpu_work, "no kernel writes the values"});
}

void technique(const Problem& problem) {
  const Activity activity = problem.run({{300, 1100}});
  for (const auto& [copies, where] :
       {std::pair{activity.to_device, "to"}, {activity.to_host, "from"}}) {
    expect_technique(
        copies.count <= 1,
        {topic::too_many_copies,
         fmt::format("there are {} copies {} the device, but one is enough", copies.count, where),
         copies.last});
  }
  note_cost(activity);
}

const Tests tests({.parameters = {{"n"},
                                  setting("rounds", 1, 1 << 30, {1, 2, 7}),
                                  flag("pinned", "pinned memory")},
                   .check = check,
                   .patterns = patterns::whole_numbers,
                   .small = {{{3, 301}}, {{1, 3, 1}}, {{1000, 3, 1}}},
                   .large = {{{1'000'003, 2}}},
                   .huge = {{{(1 << 24) + 1}}},
                   // A GPU's run may have 4 GB of host memory in all.
                   .limits = {{{backend::is_simulator ? 1U << 30 : (1U << 28) + 1}}},
                   .ordinary = {{{1000, 3}}, {{70'001, 3}}},
                   .timed = {{{1 << 22, 256}}},
                   .rival_speeds = {{"one CPU core", {3.84}}},
                   .shown = {{10, 3}},
                   .technique = technique});

}  // namespace
