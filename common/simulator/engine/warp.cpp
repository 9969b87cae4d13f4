// Which lanes run next.
#include "common/simulator/engine/warp.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "common/simulator/engine/block.hpp"

namespace sim {
namespace {

using State = Path::State;

// A loop that waits for other lanes without polling anything still lets them run, after this long.
constexpr std::uint32_t most_loops_while_others_wait = 1 << 16;

bool goes_before(const Path& a, const Path& b) {
  return a.call->depth != b.call->depth ? a.call->depth > b.call->depth : a.next < b.next;
}

template <typename Range>
std::uint64_t hash_of_bytes(const Range& range) {
  const auto bytes = std::as_bytes(std::span(range));
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

Warp::Warp(Context& context, Block& block, int index)
    : context_(context), block_(block), index_(index) {}

void Warp::start(Call& entry, Lanes lanes) {
  make_room(entry);
  others_.assign(1, {.lanes = lanes, .call = &entry});
  alive_ = lanes;
  can_run_ = true;
  nanoseconds = 0;
  poll_ = 0;
  pending_copies.clear();
  mismatches_.clear();
  latest_commit = latest_wait = nullptr;
  takes_side_steps = false;
  async.products.clear();
  async.has_wgmma_fence = false;
  async.registers = 0;
  async.waits_for_registers = false;
  async.polling = 0;
  async.failed_polls = 0;
}

void Warp::take_turn(int loops) {
  loops_left_ = loops;
  polled_in_vain_ = false;
  ++async.turns_since_poll;
  context_.running = this;
  while (loops_left_ > 0 && choose_path()) run_path();
  context_.running = nullptr;
}

void Warp::run_path() {
  const Instruction* instructions = path_.call->code->instructions.data();
  const int threads = std::popcount(path_.lanes);
  std::uint64_t count = 0;
  do {
    const Instruction& instruction = instructions[path_.next++];
    Lanes lanes = path_.lanes;
    if (takes_side_steps) [[unlikely]] {
      if (const SideStep& step = path_.call->code->side_steps[path_.next - 1]) step(*this, lanes);
    }
    if (instruction.is_guarded) {
      lanes &= registers[instruction.guard].lanes ^ instruction.guard_inversion;
    }
    if (lanes != 0) instruction.execute(instruction.operands.get(), *this, lanes);
    ++count;
  } while (path_.next < limit_);
  context_.progress.steps += count * threads;
  if (path_.lanes != 0) {
    add_path(path_);
    ++path_.next;  // for a trace: the instruction before a loop's start is not in the loop
  }
  context_.spend(count);
}

bool Warp::choose_path() {
  if (in_warp_calls_ != 0) complete_warp_calls();
  Path* best = nullptr;
  for (Path& path : others_) {
    if (path.state == State::ready && (best == nullptr || goes_before(path, *best))) best = &path;
  }
  if (best == nullptr) {
    can_run_ = false;
    for (Path& path : others_) {
      if (path.state == State::gave_way) path.state = State::ready, can_run_ = true;
    }
    if (can_run_ || in_warp_calls_ == 0) return false;
    abandon_warp_call();
    return can_run_ = true, choose_path();
  }
  path_ = *best;
  limit_ = UINT32_MAX;
  std::erase_if(others_, [&](const Path& path) {
    if (path.call != path_.call || path.state > State::gave_way) return false;
    if (path.next == path_.next) return path_.lanes |= path.lanes, true;
    if (path.state == State::ready) limit_ = std::min(limit_, path.next);
    return false;
  });
  bind(*path_.call);
  return true;
}

void Warp::add_path(const Path& path) {
  for (Path& other : others_) {
    if (other.next == path.next && other.call == path.call && other.state == path.state &&
        other.barrier == path.barrier) {
      other.lanes |= path.lanes;
      return;
    }
  }
  others_.push_back(path);
}

// Takes the path's lanes out of the one that is running.
void Warp::split_off(Path path) {
  path_.lanes &= ~path.lanes;
  limit_ = 0;
  add_path(path);
}

void Warp::branch(std::uint32_t target, Lanes lanes) {
  const bool goes_back = target < path_.next;
  if (lanes != path_.lanes) {
    // Those who go on are set aside, so that a loop's lanes stay the ones that are running.
    split_off({path_.lanes & ~lanes, path_.next, path_.call});
  }
  path_.next = target;
  if (goes_back) go_round_loop();
}

void Warp::go_round_loop() {
  if (!mismatches_.empty())
    std::erase_if(mismatches_, [&](Mismatch& own) { return (own.lanes &= ~path_.lanes) == 0; });
  if (--loops_left_ <= 0) limit_ = 0;
  if (poll_ != 0 && std::exchange(path_.last_poll, poll_) == poll_) {
    polled_in_vain_ = true;
    path_.state = State::gave_way;
    limit_ = 0;
  } else if (!others_.empty() && ++loops_while_others_wait_ % most_loops_while_others_wait == 0) {
    path_.state = State::gave_way;
    limit_ = 0;
  }
  poll_ = 0;
}

void Warp::exit(Lanes lanes) {
  path_.lanes &= ~lanes;
  alive_ &= ~lanes;
  limit_ = 0;
  block_.on_exit(*this);
}

void Warp::wait_at_barrier(std::uint32_t barrier, Lanes lanes) {
  split_off({lanes, path_.next, path_.call, State::at_barrier, barrier, nullptr, path_.last_poll});
  loops_while_others_wait_ = 0;
}

void Warp::pass_barrier(std::uint32_t barrier) {
  for (Path& path : others_) {
    if (path.state != State::at_barrier || path.barrier != barrier) continue;
    path.state = State::ready;
    path.barrier = 0;
    can_run_ = true;
  }
}

void Warp::list_waiters(std::vector<Waiter>& waiters, std::optional<std::uint32_t> barrier) {
  for (Path path : others_) {
    if (barrier && (path.state != State::at_barrier || path.barrier != *barrier)) continue;
    const Waiter::Reason reason = path.state == State::at_barrier     ? Waiter::Reason::barrier
                                  : path.state == State::at_warp_call ? Waiter::Reason::warp_call
                                                                      : Waiter::Reason::memory;
    if (reason == Waiter::Reason::memory) ++path.next;  // it has not begun that instruction
    const bool is_in_warpgroup =
        path.barrier >= Block::barrier_count && path.barrier < NamedBarrier::of_cluster;
    waiters.push_back(
        {actor_at(path), path.lanes, is_in_warpgroup ? Waiter::Reason::warpgroup : reason});
  }
}

bool Warp::has_long_polled_mbarrier() const {
  constexpr std::uint32_t many_polls = 2048;  // two seconds of libcu++'s sleeps
  constexpr std::uint64_t most_turns = 4;     // it may have given up, and gone on
  return async.failed_polls >= many_polls && async.turns_since_poll < most_turns &&
         async.changes_seen == block_.grid().changes &&
         std::ranges::all_of(
             others_,
             [&](const Path& path) {
               return path.state > State::gave_way || (path.lanes & ~async.polling) == 0;
             });
}

std::uint64_t Warp::hash_of_state() const {
  std::uint64_t hash = address_of(this) + hash_of_bytes(stack.words());
  for (const auto& bank : banks_) hash = hash * 31 + hash_of_bytes(bank);
  for (const Path& path : others_) {
    hash += hash_of_bytes(std::array<Address, 4>{path.lanes, path.next, address_of(path.call),
                                                 static_cast<Address>(path.state)});
  }
  return hash;
}

void Warp::fault(const Misuse& misuse, cudaError_t error) {
  context_.observers.tell<&Observer::on_misuse>(misuse);
  throw KernelStopped{error};
}

void Warp::trap(int lane, Problem cause, std::string condition) {
  context_.observers.tell<&Observer::on_trap>(Trap{actor(), lane, cause, std::move(condition)});
  throw KernelStopped{cause == Problem::assertion ? cudaErrorAssert
                      : cause == Problem::stack_overflow || cause == Problem::past_stack_limit
                          ? cudaErrorIllegalAddress
                          : cudaErrorLaunchFailure};
}

}  // namespace sim
