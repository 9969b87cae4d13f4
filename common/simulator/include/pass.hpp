// A pass adds instructions of its own to a function as it is decoded, or changes those that it has.
// The decoder does not know what any pass is for.
#pragma once

#include <cstddef>

namespace sim {

class Decoder;
class Emitter;
class Module;
class Rows;
class Symbols;
struct DecodedFunction;
struct Flow;

// The function that is being decoded. There is one at a time.
struct Decoding {
  const Symbols& symbols;
  const Flow& flow;
  Rows& rows;
  Emitter& emitter;
  DecodedFunction& code;
};

// Statements are given by their number in the function.
class Pass {
 public:
  Pass() = default;
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  virtual ~Pass() = default;

  // Whether every register must keep its value after its last use.
  virtual bool keeps_registers(const Module&) const { return false; }

  virtual void begin_function(const Decoding&) {}
  // What this emits runs for all of a path's lanes.
  virtual void before_statement(const Decoding&, Decoder&, std::size_t /*statement*/) {}
  // What these two emit runs for the lanes that pass the statement's guard.
  virtual void before_instruction(Decoder&) {}
  virtual void after_instruction(Decoder&, std::size_t /*statement*/) {}
  virtual void end_function(const Decoding&) {}
};

}  // namespace sim
