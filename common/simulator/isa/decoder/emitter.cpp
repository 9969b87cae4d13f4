#include "common/simulator/isa/decoder/emitter.hpp"

namespace sim {

void Emitter::add(Instruction::Execute execute, Instruction::Operands operands) {
  code_.instructions.push_back({execute, std::move(operands), model.is_guarded,
                                model.guard_inversion, model.guard, model.trace});
}

}  // namespace sim
