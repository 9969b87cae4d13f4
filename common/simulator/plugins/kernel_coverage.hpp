// The pass that lists the instructions which have run.
//
// Each instruction starts with a stand-in for its function, which lists it and puts the function
// back. So coverage adds no step to a thread's count, and costs nothing after the first time.
#pragma once

#include <unordered_map>

#include "common/simulator/engine/warp.hpp"

namespace sim {

class KernelCoverage : public Pass {
 public:
  struct Entry {
    Instruction* instruction;
    Instruction::Execute execute;
    const Trace* place;
  };

  void end_function(const Decoding& decoding) override {
    for (Instruction& instruction : decoding.code.instructions) {
      waiting()[instruction.operands.get()] = {&instruction,
                                               std::exchange(instruction.execute, run_first_time),
                                               &decoding.code.traces[instruction.trace]};
    }
  }

  static std::vector<Entry>& executed() {
    static auto& entries = *new std::vector<Entry>;
    return entries;
  }

 private:
  // By their operands, which are all that an instruction's function is given.
  static std::unordered_map<const void*, Entry>& waiting() {
    static auto& entries = *new std::unordered_map<const void*, Entry>;
    return entries;
  }

  static void run_first_time(const void* operands, Warp& warp, Lanes lanes) {
    const Entry entry = executed().emplace_back(waiting().at(operands));
    entry.instruction->execute = entry.execute;
    entry.execute(operands, warp, lanes);
  }
};

}  // namespace sim
