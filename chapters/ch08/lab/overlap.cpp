// What overlap gains, as the kernel's share of the time grows.
#include "chapters/ch08/contract.hpp"
#include "chapters/ch08/lab/both_copies.hpp"
#include "chapters/ch08/lab/pinned_values.hpp"
#include "tests/ch08/rivals.hpp"

namespace ch08 {
namespace {

using namespace lab;

const std::vector<int> round_counts{16, 64, 128, 256, 512, 1024, 4096};

void sweep(const std::string& series, Scramble scramble) {
  const PinnedValues values;
  for (const int rounds : round_counts)
    record(series, rounds, time(values.task(scramble, rounds), until_idle));
  remark("There are " + count(values.n) +
         " values. Each time includes the copies, and creating and freeing "
         "what the call needs.");
}

void copies_alone() {
  const Timing timing =
      time_both_copies(PinnedValues::size() * sizeof(std::uint32_t));
  for (const int rounds : round_counts)
    record("both copies at once", rounds, timing);
}

Sentences finding(const Results& results) {
  const Series gain = results["in turn"] / results["streamed_scramble"];
  return {say("Without overlap, 256 rounds take {}.",
              {duration(results["in turn"].at(256))}),
          say("Copying in and out at the same time, with no kernel, takes {}.",
              {duration(results["both copies at once"].at(256))}),
          say("Overlap gains most at {} rounds, where it is {} times as fast.",
              {count(gain.highest().x), figure(gain.highest().value)}),
          say("At {} rounds it is {} times as fast.",
              {count(gain.last().x), figure(gain.last().value)})};
}

const Lab experiment(
    {.number = 3,
     .name = "overlap",
     .title = "Copies and kernels, in turn and overlapping",
     .x = {"rounds", Scale::log2},
     .parts = {{"streamed_scramble",
                [] {
                  sweep("streamed_scramble", workbook::streamed_scramble);
                }},
               {"in turn", [] { sweep("in turn", scramble_in_turn); }},
               {"both copies at once", copies_alone}},
     .ratios = {{"in turn", "streamed_scramble"}},
     .finding = finding});

}  // namespace
}  // namespace ch08
