// Passes that watch registers, for mistakes that leave no trace in memory.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"
#include "common/simulator/isa/decoder/values.hpp"

namespace sim {

// In code built with -G, fills local variables with garbage, so that one that is never set spoils
// the answer every time. Tells the observers of arithmetic on that garbage.
class UnsetValues : public Pass {
 public:
  void begin_function(const Decoding& decoding) override;
  void before_instruction(Decoder& decoder) override;

 private:
  std::vector<bool> may_be_unset_;  // by register; empty if the code is optimised
};

// Stops a loop whose 32-bit counter cannot reach its bound.
class NarrowCounters : public Pass {
 public:
  void begin_function(const Decoding& decoding) override {
    comparisons_ = narrow_comparisons(decoding.symbols.function, decoding.flow);
  }
  void after_instruction(Decoder& decoder, std::size_t statement) override;

 private:
  std::map<std::size_t, NarrowComparison> comparisons_;
};

}  // namespace sim
