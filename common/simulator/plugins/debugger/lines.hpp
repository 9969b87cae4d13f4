// The pass that shows a debugger each new line that has a mirror.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

class LineStops : public Pass {
 public:
  // True only for code built with -G, in a program that has mirrors.
  bool keeps_registers(const Module& module) const override;
  void before_statement(const Decoding& decoding, Decoder& decoder, std::size_t statement) override;
};

}  // namespace sim
