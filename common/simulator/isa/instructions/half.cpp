// Arithmetic on half and bfloat16, singly and in pairs. It is done in doubles, and rounded once.
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/rounding.hpp"

namespace sim {
namespace {

using HalfFunction = std::function<double(double, double, double)>;

void arithmetic(Decoder& decoder, const HalfFunction& function) {
  const Type type = decoder.type();
  const SmallFloat format = SmallFloat::of(decoder, type);
  decoder.accept_any({"rn", "approx"});
  const bool flushes = decoder.accept("ftz");
  const bool saturates = decoder.accept("sat");
  const bool rectifies = decoder.accept("relu");
  const auto one = [=](u32 a, u32 b, u32 c) {
    const auto widen = [&](u32 encoded) {
      return format.widen(flushes ? format.flushed(encoded) : encoded);
    };
    double exact = function(widen(a), widen(b), widen(c));
    if (saturates) exact = saturated(exact);
    if (rectifies && exact <= 0) exact = 0;
    return flushes ? format.flushed(format.narrow(exact)) : format.narrow(exact);
  };
  const auto source = [&](std::size_t i) {
    return i < decoder.operand_count() ? decoder.source<u32>(i) : decoder.constant<u32>(0);
  };
  const auto both = [one, is_two = is_pair(type)](u32 a, u32 b, u32 c) {
    return one(a, b, c) | (is_two ? one(a >> 16, b >> 16, c >> 16) << 16 : 0);
  };
  compute_each(decoder, decoder.target<u32>(0), both, source(1), source(2), source(3));
}

void least_or_greatest_half(Decoder& decoder) {
  const bool is_least = decoder.name() == "min";
  const bool nan_wins = decoder.accept("NaN");
  const bool by_magnitude = decoder.accept("xorsign") && decoder.accept("abs");
  arithmetic(decoder, [=](double a, double b, double) {
    return choose(a, b, is_least, nan_wins, by_magnitude);
  });
}

void exact_or_approximate(Decoder& decoder) {
  static const auto& functions = *new std::map<std::string_view, HalfFunction>{
      {"add", [](double a, double b, double) { return sum_for_narrowing(a, b); }},
      {"sub", [](double a, double b, double) { return sum_for_narrowing(a, -b); }},
      {"mul", [](double a, double b, double) { return a * b; }},
      {"fma", [](double a, double b, double c) { return sum_for_narrowing(a * b, c); }},
      {"neg", [](double a, double, double) { return -a; }},
      {"abs", [](double a, double, double) { return std::abs(a); }},
      {"ex2", [](double a, double, double) { return std::exp2(a); }},
      {"tanh", [](double a, double, double) { return std::tanh(a); }}};
  arithmetic(decoder, functions.at(decoder.name()));
}

}  // namespace

Family half_arithmetic() {
  Family family{{"min", least_or_greatest_half}, {"max", least_or_greatest_half}};
  for (const char* name : {"add", "sub", "mul", "fma", "neg", "abs", "ex2", "tanh"}) {
    family[name] = exact_or_approximate;
  }
  return family;
}

}  // namespace sim
