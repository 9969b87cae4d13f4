#include "common/simulator/plugins/trial_runs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "common/simulator/engine/scheduler.hpp"
#include "common/simulator/include/child.hpp"
#include "common/simulator/isa/decoder/module.hpp"

namespace sim {
namespace {

constexpr std::uint64_t most_steps = 1 << 26;
constexpr std::uint64_t few_steps = 1 << 22;
constexpr std::uint64_t few_threads = 1 << 14;
constexpr unsigned most_seconds = 5;  // for a loop that touches no memory
constexpr int most_orders = 32;
constexpr std::size_t most_shapes = 3;

struct TrialRun : PendingLaunch {
  bool is_optimised = false;
};

// What a copy leaves for the original.
struct Outcome {
  std::uint64_t steps = 0;
  bool is_complete = false;
  bool has_fenced = false;
  bool has_racing_read = false;
};

// A trial is only of the start of a kernel, so it is over when it has used its steps or its time.
struct OutOfSteps {};

class Recorder : public Observer {
 public:
  Recorder(const Progress& progress, Outcome& outcome)
      : progress_(progress), start_(progress.steps), outcome_(outcome) {}

  void on_block_start(const BlockStart& /*start*/) override { count_steps(); }
  void on_fence(const Fence& fence) override {
    outcome_.has_fenced = outcome_.has_fenced || fence.kind == Fence::Kind::memory;
  }

  void on_access(const Access& access) override {
    count_steps();
    outcome_.has_fenced = outcome_.has_fenced || access.kind.releases;
  }

 private:
  void count_steps() {
    outcome_.steps = progress_.steps - start_;
    if (outcome_.steps > most_steps) throw OutOfSteps();
  }

  const Progress& progress_;
  std::uint64_t start_;
  Outcome& outcome_;
};

void run_kernel(const TrialRun& trial, Outcome& outcome) try {
  Context& context = trial.module.context();
  context.observers.add(*new Recorder(context.progress, outcome));
  Grid grid = trial.grid;
  if (!trial.is_optimised) grid.kernel = trial.module.unoptimised().release()->kernel(trial.symbol);
  const std::vector<std::byte>& arguments = grid.operation->arguments;
  if (grid.kernel == nullptr || grid.kernel->arguments->size != arguments.size())
    end_child(ChildStatus::inconclusive, "it is a different kernel when built with -G");
  std::ranges::copy(arguments, grid.kernel->arguments->bytes);
  // The last block is the likeliest to go wrong, so it must not be left out.
  const bool may_be_cut_short =
      volume(grid.operation->grid) * volume(grid.operation->block) > few_threads;
  run_grid(context, grid,
           {.order = may_be_cut_short ? Schedule::Order::ends_first : Schedule::Order::shuffled});
  context.observers.tell<&Observer::on_end>(*grid.operation);
  outcome.is_complete = true;
} catch (const OutOfSteps&) {
  return;
} catch (const KernelStopped&) {
  return;  // the checks have said why
}

volatile ChildStatus trial_status = ChildStatus::clean;  // only in a child

void check_in_child(const TrialRun& trial, Reporter& reporter, Outcome& outcome) {
  detach_child();
  std::signal(SIGALRM, [](int) { end_child(trial_status); });
  alarm(most_seconds);
  Reporter::Handler original;
  original = reporter.set_handler([&](const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::suspicion) return;
    trial_status = ChildStatus::found;
    original(diagnostic);
  });
  run_kernel(trial, outcome);
}

// Unless it is known whether the racing reads do harm, the copy ends at the first.
Outcome run_copy(const TrialRun& trial, const RacingReads& checks,
                 std::optional<bool> are_harmless) {
  auto& outcome = fresh_record<Outcome>();
  const auto [status, reason] = run_in_child([&]() -> ChildStatus {
    checks.races.judge_reads_by([&](const RacingRead&) {
      outcome.has_racing_read = true;
      if (!are_harmless) end_child(trial_status);
      return *are_harmless;
    });
    check_in_child(trial, checks.reporter, outcome);
    return trial_status;
  });
  if (status == ChildStatus::inconclusive) {
    checks.reporter.report({Severity::remark, Code::inconclusive,
                            fmt::format("An extra check of {} was not finished, because {}",
                                        trial.grid.operation->name, reason),
                            trial.grid.operation->origin});
  }
  return outcome;
}

}  // namespace

void TrialRuns::plan(const PendingLaunch& launch, Schedule& /*schedule*/) {
  const Operation& operation = *launch.grid.operation;
  auto& shapes = shapes_[launch.grid.kernel];
  if (launch.module.has_unoptimised_form() && shapes.size() < most_shapes &&
      shapes.emplace(volume(operation.grid), volume(operation.block)).second)
    try_out(launch);

  const auto run_whole = [&] {
    run_grid(launch.module.context(), launch.grid);
    return true;
  };
  const bool are_harmless = with_discarded_reads_.contains(launch.grid.kernel) &&
                            racing_reads_.are_thrown_away(run_whole);
  racing_reads_.races.judge_reads_by([=](const RacingRead&) { return are_harmless; });
}

void TrialRuns::try_out(const PendingLaunch& launch) {
  const auto run = [&](const TrialRun& trial) {
    const Outcome outcome = run_copy(trial, racing_reads_, std::nullopt);
    if (!outcome.has_racing_read) return outcome;
    const bool are_harmless = racing_reads_.are_thrown_away([&] {
      Outcome own;
      alarm(most_seconds);
      run_kernel(trial, own);
      return true;
    });
    if (are_harmless) with_discarded_reads_.insert(launch.grid.kernel);
    return run_copy(trial, racing_reads_, are_harmless);
  };
  const Outcome first = run({launch});
  if (!first.is_complete || !first.has_fenced || first.steps > few_steps) return;
  std::mt19937_64& random = launch.module.context().random;
  for (int order = 1; order < most_orders; ++order) {
    random.seed(random());
    run({launch, /*is_optimised=*/order % 2 == 1});
  }
}

}  // namespace sim
