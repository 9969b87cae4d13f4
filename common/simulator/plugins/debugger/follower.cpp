#include "common/simulator/plugins/debugger/follower.hpp"

#include <ucontext.h>

#include <algorithm>
#include <utility>

#include "common/simulator/engine/block.hpp"

namespace sim {

uint3 shown_indices[4];  // threadIdx, blockIdx, blockDim and gridDim, for the mirrors

namespace {

class Follower {
 public:
  static inline Follower* running = nullptr;

  void show(Warp& warp, int lane, const LineStop& stop) {
    const Call& call = warp.present_call();
    if (call.caller == nullptr && stop.starts_function) restart();
    forget_frames_outside(call);
    if (wanted_.empty() || wanted_.back().call != &call) wanted_.push_back({&call, stop.mirror});
    if (std::exchange(wanted_.back().line, stop.line) == stop.line && !stop.starts_function) return;
    if (stack_ == nullptr) restart_coroutine();
    warp_ = &warp;
    lane_ = lane;
    stop_ = &stop;
    resume();
  }

  bool call(const Warp& warp, void (*function)()) {
    forget_frames_outside(warp.present_call());
    if (wanted_.empty()) return false;
    to_call_ = function;
    resume();
    return true;
  }

  Mirror::Function follow(void* const* variables, int& location) {
    if (stop_ == nullptr && to_call_ == nullptr) swapcontext(&own_, &engine_);
    const std::size_t depth = entered_.size();
    if (depth > wanted_.size() || (depth > 0 && entered_.back() != wanted_[depth - 1].call)) {
      entered_.pop_back();
      location = -1;
    } else if (depth < wanted_.size()) {
      entered_.push_back(wanted_[depth].call);
      return wanted_[depth].mirror->function;
    } else if (to_call_ != nullptr) {
      return std::exchange(to_call_, nullptr);
    } else {
      fill(variables);
      location = std::exchange(stop_, nullptr)->location;
    }
    return nullptr;
  }

  void fill(void* const* variables) const {
    for (const ShownVariable& variable : stop_->variables)
      copy(variable, static_cast<std::byte*>(*variables++));
  }

  void* address_of_variable(std::size_t number) const {
    const std::optional<SymbolAddress>& location = stop_->variables.at(number).location;
    if (!location) return nullptr;
    return on_host(location->address +
                   (location->space == ptx::StateSpace::shared ? addresses::shared : 0));
  }

 private:
  struct Frame {
    const Call* call;
    const Mirror* mirror;
    int line = 0;
  };

  static bool is_within(const Call& call, const Call& outer) {
    return &call == &outer || (call.caller != nullptr && is_within(*call.caller, outer));
  }

  void forget_frames_outside(const Call& call) {
    std::erase_if(wanted_, [&](const Frame& frame) { return !is_within(call, *frame.call); });
  }

  void resume() {
    running = this;
    swapcontext(&engine_, &own_);
  }

  void restart() {
    wanted_.clear();
    restart_coroutine();
  }

  void restart_coroutine() {
    constexpr std::size_t stack_bytes = 2 * addresses::stack_bytes;
    if (stack_ == nullptr) stack_ = std::make_unique_for_overwrite<std::byte[]>(stack_bytes);
    entered_.clear();
    getcontext(&own_);
    own_.uc_stack = {stack_.get(), 0, stack_bytes};
    makecontext(&own_, simulated_thread, 0);
  }

  [[noreturn]] static void simulated_thread() {
    for (int location = 0;;) running->follow(nullptr, location)();
  }

  // A pointer is shown as one that gdb can follow.
  std::byte* on_host(Address address) const {
    if (addresses::is_shared(address)) {
      const Address slot = Address{1} << addresses::shared_slot_bits;
      return warp_->block().shared_memory() + (address % slot - slot / 2);
    }
    const Region* region = warp_->context().memory.find(address);
    return region == nullptr ? static_cast<std::byte*>(as_pointer(address))
                             : region->bytes + region->position(address);
  }

  void copy(const ShownVariable& variable, std::byte* to) const {
    const std::size_t bytes = variable.type->bytes;
    if (variable.is_in_place || (!variable.row && !variable.location)) return;
    if (variable.row && variable.row->bank == Bank::predicates) {
      *to = std::byte{warp_->registers[Register<bool>{*variable.row}][lane_]};
    } else if (variable.row) {
      const std::size_t cell = variable.row->bank == Bank::wide ? 8 : 4;
      std::memcpy(to, warp_->registers.at<std::byte>(*variable.row) + lane_ * cell,
                  std::min(bytes, cell));
    } else if (variable.location->in_frame) {
      const std::size_t offset = addresses::offset_of(variable.location->address);
      warp_->stack.read(warp_->present_call().frame + offset, lane_, {to, bytes});
    } else {
      std::memcpy(to, on_host(variable.location->address), bytes);
    }
    if (variable.type->kind != ptx::SourceType::Kind::pointer) return;
    *reinterpret_cast<std::byte**>(to) = on_host(*reinterpret_cast<Address*>(to));
  }

  std::vector<Frame> wanted_;         // the thread's calls that have mirrors
  std::vector<const Call*> entered_;  // those whose mirrors the coroutine is in
  Warp* warp_ = nullptr;
  int lane_ = 0;
  const LineStop* stop_ = nullptr;  // until it has been shown
  void (*to_call_)() = nullptr;
  std::unique_ptr<std::byte[]> stack_;
  ucontext_t own_ = {};
  ucontext_t engine_ = {};
};

// Also makes threadIdx and the like those of that thread.
Follower& switch_to(const Warp& warp, int thread) {
  static auto& followers =
      *new std::map<std::pair<std::size_t, int>, Follower>;  // by block slot and thread
  const Operation& launch = *warp.block().grid().operation;
  shown_indices[0] = unflatten(thread, launch.block);
  shown_indices[1] = warp.block().index();
  shown_indices[2] = launch.block;
  shown_indices[3] = launch.grid;
  return followers[{warp.block().slot(), thread}];
}

}  // namespace

void LineStop::operator()(Warp& warp, Lanes lanes) const {
  for (const int lane : EachLane{lanes})
    switch_to(warp, warp.actor().thread(lane)).show(warp, lane, *this);
}

bool call_in_mirror(const Warp& warp, const Participant::Thread& thread, void (*function)()) {
  return thread.block_number == warp.block().number() &&
         thread.number / warp_size == warp.index() &&
         switch_to(warp, thread.number).call(warp, function);
}

void fill_variables(void* const* variables) { Follower::running->fill(variables); }

Mirror::Function follow_thread(void* const* variables, int& location) {
  return Follower::running->follow(variables, location);
}

void* address_of_variable(int number) { return Follower::running->address_of_variable(number); }

}  // namespace sim
