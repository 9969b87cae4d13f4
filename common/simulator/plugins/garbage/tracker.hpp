// Follows garbage through registers and stacks, where the Initialisation check follows it through
// memory. A warp runs at full speed until it first takes some in. From then on, a side step before
// each statement works out what becomes of it.
#pragma once

#include "common/simulator/checks/initialisation.hpp"
#include "common/simulator/plugins/garbage/warp_garbage.hpp"

namespace sim::garbage {

class Tracker : public Pass, public Observer, public GarbageCarrier {
 public:
  // With `follows_nans`, code without optimisation also has its NaNs and infinities followed.
  Tracker(const Context& context, Initialisation& memory, bool follows_nans)
      : context_(context), origins_(memory.origins), follows_nans_(follows_nans) {
    memory.registers = this;
  }

  void begin_function(const Decoding& decoding) override;
  void before_instruction(Decoder& decoder) override;
  void after_instruction(Decoder& decoder, std::size_t statement) override;
  void end_function(const Decoding& decoding) override;

  void on_start(const Operation& operation) override;
  void on_access(const Access& access) override;
  void on_barrier(const Barrier& /*barrier*/) override { has_passed_barrier_ = true; }
  void on_bad_warp_call(const BadWarpCall& call) override;
  void on_unset_value(const UnsetValue& use) override;
  void on_printed_value(const PrintedValue& printed) override;

  Warp& warp() const override { return *context_.running; }
  bool may_hold_garbage() const override {
    return context_.running != nullptr && context_.running->takes_side_steps;
  }
  void load(const Access& access, int lane, std::span<const UndefinedByte> bytes) override;
  void store(const Access& access, int lane, std::span<UndefinedByte> bytes) override;

 private:
  WarpGarbage& garbage_of(Warp& warp);  // from now on the warp is followed
  const Statement* present_statement() const;
  void add_side_step(std::size_t instruction, SideStep step);
  void add_instruction_for(SideStep step);
  void watch_for_nans(const Statement& statement);

  const Context& context_;
  GarbageOrigins& origins_;
  bool follows_nans_;
  const Decoding* decoding_ = nullptr;
  std::size_t first_instruction_ = 0;  // of the statement that is being decoded
  std::deque<Statement> statements_;
  std::unordered_map<const DecodedFunction*, std::vector<const Statement*>> by_instruction_;
  std::unordered_map<const Warp*, WarpGarbage> warps_;
  bool has_passed_barrier_ = false;  // these two are of the present kernel
  bool has_used_shared_ = false;
};

}  // namespace sim::garbage
