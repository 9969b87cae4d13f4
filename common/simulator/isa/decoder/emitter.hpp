// Turns a function object, called as body(warp, lanes), into an instruction.
#pragma once

#include "common/simulator/engine/warp.hpp"

namespace sim {

template <typename Body>
void run_body(const void* body, Warp& warp, Lanes lanes) {
  (*static_cast<const Body*>(body))(warp, lanes);
}

// The same code again, for a processor with wide vectors.
#if defined(__x86_64__)
template <typename Body>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"),
  gnu::flatten]] void run_body_with_avx2(const void* body, Warp& warp, Lanes lanes) {
  (*static_cast<const Body*>(body))(warp, lanes);
}
#endif

template <typename Body>
Instruction::Execute quickest_way_to_run() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    return run_body_with_avx2<Body>;
  }
#endif
  return run_body<Body>;
}

class Emitter {
 public:
  explicit Emitter(DecodedFunction& code) : code_(code) {}

  template <typename Body>
  Body& emit(Body body) {
    return add(run_body<Body>, std::move(body));
  }

  // For a body whose loops go over all lanes.
  template <typename Body>
  Body& emit_vectorised(Body body) {
    return add(quickest_way_to_run<Body>(), std::move(body));
  }

  Instruction model;  // its guard and its trace go to those that are emitted

 private:
  template <typename Body>
  Body& add(Instruction::Execute execute, Body body) {
    Body* kept = new Body(std::move(body));
    add(execute, {kept, [](const void* done) { delete static_cast<const Body*>(done); }});
    return *kept;
  }
  void add(Instruction::Execute execute, Instruction::Operands operands);

  DecodedFunction& code_;
};

}  // namespace sim
