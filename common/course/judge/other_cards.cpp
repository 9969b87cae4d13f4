#include "common/course/judge/other_cards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "common/simulator/include/device_spec.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

using sim::hardware::DeviceSpec;

// Only the failures.
std::vector<Check> try_card(const TestRun& main, const Answer& answer, const Command& stages,
                            const sim::Config& card) {
  return run_tests({main.on, main.program, stages, {}, main.seed, {}, {}, card}, answer);
}

sim::Config config_for(int architecture, const Build& build) {
  const Path ptx = architecture == 75 ? build.sm_75.get().ptx : Path();
  return {.architecture = architecture, .run_ptx = ptx.empty() ? Command() : Command{ptx}};
}

bool is_refused(const std::vector<Check>& failures) {
  return std::ranges::count(failures, topic::bad_launch, &Check::topic) > 0;
}

}  // namespace

void try_other_cards(const TestRun& main, const Build& build, const Answer& answer,
                     std::vector<RunChecks>& runs) {
  // Code that fits its launch to the card may be right only on a small one.
  if (build.asks_about_card && !has_failed(verdict(runs), kind::answers)) {
    sim::Config large = build.card;
    large.large_card = true;
    runs.push_back({Purpose::other_card, try_card(main, answer, {"[large]"}, large)});
  }
  if (build.sm_75.get().ptx.empty() || has_failed(verdict(runs), kind::answers)) return;
  const std::vector<Check> failures =
      try_card(main, answer, {main.stages[0]}, config_for(75, build));
  // Needing more shared memory than that card has is no mistake, and gets a note.
  if (!build.asks_for_shared_memory || !is_refused(failures))
    runs.push_back({Purpose::other_card, failures});
}

std::string try_smaller_cards(const TestRun& main, const Build& build, const Answer& answer,
                              std::vector<RunChecks>& runs) {
  const int oldest = build.sm_75.get().builds ? 75 : build.card.architecture;
  std::vector<std::string_view> unable;
  std::map<std::size_t, std::vector<const DeviceSpec*>> smaller;  // by their shared memory
  for (const DeviceSpec& card : sim::hardware::device_specs) {
    const std::size_t most = card.architecture.most_shared_bytes();
    if (card.architecture.number < oldest) {
      unable.push_back(card.name);
    } else if (build.asks_for_shared_memory &&
               most <
                   sim::hardware::device_spec(build.card.card).architecture.most_shared_bytes()) {
      smaller[most].push_back(&card);
    }
  }
  std::string reason;
  std::string other_failure;
  for (const auto& [bytes, cards] : smaller) {
    std::vector<Check> failures = try_card(main, answer, {main.stages[0], "[large]"},
                                           config_for(cards[0]->architecture.number, build));
    // An answer that does not ask about its card needs the same on all of them.
    if (failures.empty() && !build.asks_about_card) break;
    if (failures.empty()) continue;
    const std::string account = fmt::format("the {}, which allows {} KB of shared memory per block",
                                            cards[0]->name, bytes >> 10);
    if (const std::size_t allowed = answer.exercise().shared_kb;
        allowed > 0 && bytes >= allowed << 10) {
      for (Check& failure : failures)
        failure.add_note(fmt::format(
            "The contract allows a block {1} KB of shared memory, and this run was on the {0}.",
            cards[0]->name, allowed));
      runs.push_back({Purpose::other_card, failures});
      break;
    }
    if (is_refused(failures)) {
      for (const DeviceSpec* card : cards) unable.push_back(card->name);
      reason = "\nThe largest of them is " + account + '.';
    } else {
      other_failure =
          fmt::format("It fails on {}. {}", account, sys::first_lines(failures[0].message, 1));
    }
  }
  Check notes;
  if (!unable.empty())
    notes.add_note(
        fmt::format("These cards cannot launch it: {}.{}", fmt::join(unable, ", "), reason));
  notes.add_note(other_failure);
  return notes.message;
}

}  // namespace tool
