#include "common/simulator/engine/scheduler.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>
#include <utility>

#include "common/simulator/engine/block_order.hpp"
#include "common/simulator/engine/cluster.hpp"
#include "common/simulator/include/diagnostic.hpp"

namespace sim {
namespace {

constexpr std::uint64_t most_resident_warps = 48;  // until blocks wait for each other
constexpr int longest_turn = 64;                   // in backward branches
constexpr int equal_turn = 2;
constexpr std::uint64_t turns_of_poll = 8;  // an unrolled loop of polls takes several turns
constexpr int rounds_before_more_blocks = 8;
constexpr int rounds_to_prove_deadlock = 16;
constexpr std::uint64_t work_of_warp = 20;  // to start it and to end it
constexpr std::size_t most_states_kept = 1 << 20;

// Rounds up.
std::uint64_t in_clusters(std::uint64_t blocks, const Operation& launch) {
  return blocks == 0 ? 0 : (blocks - 1) / volume(launch.cluster) + 1;
}

Schedule in_clusters(Schedule schedule, const Operation& launch) {
  schedule.first_block = Cluster::number_of_cluster_with(schedule.first_block, launch);
  for (std::uint64_t* count : {&schedule.most_blocks, &schedule.fewest_resident_at_first,
                               &schedule.most_resident_at_first, &schedule.most_resident})
    *count = in_clusters(*count, launch);
  return schedule;
}

// It counts in clusters.
class Scheduler {
 public:
  Scheduler(Context& context, Grid& grid, const Schedule& schedule)
      : context_(context),
        grid_(grid),
        schedule_(in_clusters(schedule, *grid.operation)),
        order_(volume(Cluster::shape_of_grid(*grid.operation)), schedule_, context.random),
        most_resident_(std::min(in_clusters(grid.most_resident_blocks, *grid.operation),
                                schedule_.most_resident)) {
    context.progress.in_kernel = true;
    context.switches_before_swaps = schedule.stall != Schedule::Stall::stop;
  }
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() {
    context_.progress.in_kernel = false;
    context_.running = nullptr;
  }

  GridOutcome run() {
    const std::uint64_t warps = (volume(grid_.operation->block) + warp_size - 1) / warp_size;
    const std::uint64_t usual = std::min(most_resident_warps / warps, 3 + context_.random() % 6);
    admit(grid_.grid_barrier != 0 ? order_.left()
                                  : std::min(std::max(in_clusters(usual, *grid_.operation),
                                                      schedule_.fewest_resident_at_first),
                                             schedule_.most_resident_at_first));
    while (unfinished_ > 0 && may_go_on()) {
      if (schedule_.stall != Schedule::Stall::stop) {
        run_round();
      } else if (!run_equal_round() && !fill_card()) {
        break;
      }
    }
    return {nanoseconds_, unfinished_ == 0 && order_.left() == 0};
  }

 private:
  void add_cluster() {
    Cluster& cluster = clusters_.emplace_back(context_, grid_, blocks_.size());
    cluster.start(order_.take());
    for (Block& block : cluster.blocks()) {
      blocks_.push_back(&block);
      for (Warp& warp : block.warps()) warps_.push_back(&warp);
    }
    ++unfinished_;
  }

  void admit(std::uint64_t count) {
    for (; count > 0 && has_room(); --count) add_cluster();
  }

  // Blocks that wait may need others, even if the schedule wants no more for their own sake.
  bool fill_card() {
    const std::uint64_t before = unfinished_;
    while (order_.left() > 0 && unfinished_ < most_resident_) add_cluster();
    return unfinished_ > before;
  }

  bool may_go_on() const { return !schedule_.may_go_on || schedule_.may_go_on(); }
  bool has_next_block() const {
    return order_.left() > 0 && (!schedule_.may_start_block || schedule_.may_start_block());
  }
  bool has_room() const { return has_next_block() && clusters_.size() < most_resident_; }

  // Only its own cluster can end the phase of an mbarrier.
  bool may_more_blocks_help() const { return has_room() && (!polls_ || polls_memory_); }

  // Returns whether anything but polling has happened.
  bool run_equal_round() {
    const std::uint64_t changes_before = grid_.changes;
    bool has_moved = false;
    for (Block* block : blocks_) {
      for (Warp& warp : block->warps()) {
        if (!warp.can_run()) continue;
        warp.take_turn(equal_turn);
        if (warp.polled_in_vain()) vain_rounds_[&warp] = rounds_;
        const auto vain = vain_rounds_.find(&warp);
        has_moved =
            has_moved || vain == vain_rounds_.end() || rounds_ - vain->second >= turns_of_poll;
        if (!block->is_finished()) continue;
        replace(*block);
        break;
      }
    }
    ++rounds_;
    if (grid_.changes != changes_before) vain_rounds_.clear();
    return has_moved || grid_.changes != changes_before;
  }

  // Whether one warp, watched for as long as it can run, has come back to an earlier state.
  bool goes_in_circles() {
    if (watched_ != nullptr && std::exchange(is_watched_held_up_, false)) return false;
    if (watched_ == nullptr || !watched_->can_run() || watched_states_.size() > most_states_kept) {
      const auto warp = std::ranges::find_if(warps_, &Warp::can_run);
      watched_ = warp == warps_.end() ? nullptr : *warp;
      watched_states_.clear();
    }
    return watched_ != nullptr &&
           !watched_states_.insert(watched_->hash_of_state() + watched_->block().number()).second;
  }

  [[noreturn]] void report_endless_loop() {
    std::vector<Waiter> waiters;
    watched_->list_waiters(waiters);
    context_.observers.tell<&Observer::on_deadlock>(Deadlock{waiters, 0, true});
    throw KernelStopped{cudaErrorLaunchTimeout};
  }

  // Lets a warp that has polled in vain go on alone. If its state repeats, it would poll for ever,
  // and the rest of the schedule's starvation is kept for another.
  void starve_others(Warp& warp) {
    constexpr int most_turns_for_a_poll = 64;  // the loop may be unrolled
    std::uint64_t earlier_state = 0;
    for (std::uint64_t polls = 1, turns = 0;
         starved_ < schedule_.starvation && warp.can_run() && ++turns <= most_turns_for_a_poll;) {
      warp.take_turn(1);
      if (!warp.polled_in_vain()) continue;
      if (std::has_single_bit(polls)) earlier_state = warp.hash_of_state();
      if (polls > 2 && std::has_single_bit(polls - 1) && warp.hash_of_state() == earlier_state)
        return;
      turns = 0;
      ++polls;
      ++starved_;
    }
  }

  // With starvation, the first blocks run slowly for a while, so that others have to wait for them.
  bool is_held_up(const Block& block) const {
    constexpr std::uint64_t slow_rounds = 2048;
    constexpr std::uint64_t slowness = 64;
    return starved_ < schedule_.starvation && block.slot() < 2 && rounds_ < slow_rounds &&
           (rounds_ - 1) % (slowness >> block.slot()) != 0;
  }

  void run_round() {
    ++rounds_;
    const std::uint64_t changes_before = grid_.changes;
    const int loops = 1 + static_cast<int>(context_.random() % longest_turn);
    const bool is_suspect = idle_rounds_ >= rounds_before_more_blocks && !may_more_blocks_help();
    bool has_run = false;
    bool has_polled = false;
    bool has_new_state = false;
    std::ranges::shuffle(warps_, context_.random);
    for (Warp* warp : warps_) {
      if (!may_go_on()) return;
      if (!warp->can_run()) continue;
      if (is_held_up(warp->block())) {
        has_run = has_new_state = true;
        is_watched_held_up_ = is_watched_held_up_ || warp == watched_;
        continue;
      }
      warp->take_turn(is_suspect ? longest_turn : loops);
      has_run = true;
      has_polled = has_polled || warp->polled_in_vain() || warp->has_long_polled_mbarrier();
      polls_memory_ = polls_memory_ || (warp->polled_in_vain() && warp->async.polling == 0);
      if (warp->polled_in_vain()) starve_others(*warp);
      if (is_suspect && !warp->has_long_polled_mbarrier() &&
          states_.insert(warp->hash_of_state()).second)
        has_new_state = true;
      if (warp->block().is_finished()) replace(warp->block());
    }

    // Other warps cannot change the course of such a kernel, except by giving up registers.
    if (!grid_.kernel->is_data_dependent && goes_in_circles() &&
        !watched_->async.waits_for_registers)
      report_endless_loop();
    polls_ = polls_ || has_polled;
    if (grid_.changes != changes_before) {
      idle_rounds_ = repeating_rounds_ = 0;
      polls_ = polls_memory_ = false;
      if (!states_.empty()) states_ = {};
    } else if (!has_run) {
      report_deadlock();
    } else if (is_suspect) {
      repeating_rounds_ = has_new_state ? 0 : repeating_rounds_ + 1;
      const bool is_proof =
          schedule_.stall == Schedule::Stall::prove_deadlock || order_.left() == 0;
      if (repeating_rounds_ == rounds_to_prove_deadlock && is_proof) report_deadlock();
      if (states_.size() > most_states_kept) states_ = {};
    } else if ((has_polled || (grid_.kernel->is_data_dependent && goes_in_circles())) &&
               ++idle_rounds_ >= rounds_before_more_blocks && may_more_blocks_help()) {
      order_.ascend();
      admit(clusters_.size());
      idle_rounds_ = 0;
    }
  }

  void replace(Block& block) {
    for (Warp& warp : block.warps()) nanoseconds_ = std::max(nanoseconds_, warp.nanoseconds);
    ++context_.progress.blocks;
    ++grid_.changes;
    context_.spend(work_of_warp * block.warps().size());
    if (!block.cluster().is_finished()) return;
    if (has_next_block()) {
      block.cluster().start(order_.take());
    } else {
      --unfinished_;
    }
  }

  [[noreturn]] void report_deadlock() {
    std::vector<Waiter> waiters;
    for (Block* block : blocks_) {
      for (Warp& warp : block->warps()) warp.list_waiters(waiters);
    }
    for (Waiter& waiter : waiters) blocks_[waiter.by.slot]->describe(waiter);
    const auto poller = std::ranges::find(waiters, Waiter::Reason::memory, &Waiter::reason);
    const bool is_endless_loop = poller != waiters.end() && !polls_;
    const bool polls_memory = std::ranges::any_of(waiters, [](const Waiter& waiter) {
      return waiter.reason == Waiter::Reason::memory && !waiter.mbarrier;
    });
    if (polls_memory && polls_ && (grid_.polls_host_memory || grid_.others_may_write)) {
      throw Unsupported{"a kernel that waits for the host or for another stream",
                        poller->by.trace()};
    }
    context_.observers.tell<&Observer::on_deadlock>(
        Deadlock{waiters, polls_memory ? order_.left() * volume(grid_.operation->cluster) : 0,
                 is_endless_loop});
    throw KernelStopped{cudaErrorLaunchTimeout};
  }

  Context& context_;
  Grid& grid_;
  const Schedule schedule_;
  BlockOrder order_;
  std::uint64_t most_resident_;
  std::deque<Cluster> clusters_;
  std::vector<Block*> blocks_;  // by slot
  std::vector<Warp*> warps_;
  std::uint64_t unfinished_ = 0;
  std::uint64_t nanoseconds_ = 0;
  std::uint64_t rounds_ = 0;
  std::uint64_t starved_ = 0;                         // polls
  std::map<const Warp*, std::uint64_t> vain_rounds_;  // the latest of each, since memory changed
  Warp* watched_ = nullptr;
  bool is_watched_held_up_ = false;  // then its state repeats, but shows nothing
  std::unordered_set<std::uint64_t> watched_states_;
  bool polls_ = false;         // in vain, since memory last changed
  bool polls_memory_ = false;  // the same, for anything but an mbarrier
  int idle_rounds_ = 0;        // with polling in vain or going in circles, since then
  int repeating_rounds_ = 0;   // in which no warp came to a new state
  std::unordered_set<std::uint64_t> states_;
};

}  // namespace

GridOutcome run_grid(Context& context, Grid grid, const Schedule& schedule) {
  const dim3 shape = grid.operation->block;
  for (std::uint64_t thread = 0; thread < volume(shape) || thread % warp_size != 0; ++thread) {
    const uint3 index = unflatten(thread, shape);
    grid.thread_index[0].push_back(index.x);
    grid.thread_index[1].push_back(index.y);
    grid.thread_index[2].push_back(index.z);
  }
  Region& dynamic = grid.kernel->dynamic_shared();
  dynamic.size = grid.dynamic_shared_bytes;
  dynamic.capacity = dynamic.position(dynamic.start) + dynamic.size;
  return Scheduler(context, grid, schedule).run();
}

}  // namespace sim
