// The garbage in one warp's registers and stacks, and how a statement moves it.
#pragma once

#include "common/simulator/checks/garbage_origins.hpp"
#include "common/simulator/plugins/garbage/statement.hpp"

namespace sim::garbage {

class WarpGarbage {
 public:
  WarpGarbage(Warp& warp, GarbageOrigins& origins) : warp_(&warp), origins_(&origins) {}

  // Before the statement runs, for all the lanes of the path.
  void follow(const Statement& statement, Lanes lanes);
  // On entering a function, and after a statement that uses the tensor cores.
  void take_arguments(Lanes lanes);
  void mark_nans(const Statement& statement, Lanes lanes);

  // While the statement runs.
  void load(const Statement& statement, int lane, std::span<const UndefinedByte> bytes);
  void store(const Statement& statement, int lane, const std::byte* stored,
             std::span<UndefinedByte> bytes);
  void set(const Operand& target, int lane, Undefined value);
  Undefined on_stack(int lane, std::size_t offset, std::size_t bytes) const;

 private:
  struct RegisterGarbage {
    Lanes lanes = 0;
    std::unique_ptr<PerLane<Undefined>> values = {};
  };

  RegisterGarbage& garbage_in(int reg);
  Lanes lanes_of(std::span<const Operand> operands);
  Undefined at(const Operand& operand, int lane);
  Undefined any_of(std::span<const Operand> operands, Lanes lanes);
  void clear(std::span<const Operand> targets, Lanes lanes);
  void confirm(std::span<const Operand> operands, Lanes lanes, Consequence consequence);

  void follow_unguarded(const Statement& statement, Lanes lanes);
  void compute(const Statement& statement, Lanes lanes);
  void shuffle(const Statement& statement, Lanes lanes);
  void combine_lanes(const Statement& statement, Lanes lanes);
  void use_stack(const Statement& statement, Lanes lanes);
  void copy_on_stack(std::size_t to_frame, const std::vector<Extent>& to, std::size_t from_frame,
                     const std::vector<Extent>& from, Lanes lanes);

  Warp* warp_;
  GarbageOrigins* origins_;
  std::vector<std::vector<RegisterGarbage>> registers_;  // by depth of call
  UndefinedMemory stacks_;                               // one lane's after another
  // What an update puts in memory. Its result may have replaced the operand by then.
  PerLane<Undefined> operands_ = {};
  Undefined in_matrices_;  // that the present statement has read
};

}  // namespace sim::garbage
