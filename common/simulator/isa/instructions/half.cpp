// Arithmetic on half and bfloat16, singly and in pairs. A result is rounded as if it
// had been exact.
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/sixteen_bits.hpp"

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

// Applies `function` to both halves of the registers. A single value's upper half is ignored.
template <typename Format, typename Function, typename... Sources>
void compute_pairs(Decoder& decoder, Function function, Register<Sources>... sources) {
  const auto both = [=](Sources... pairs) {
    return Format::narrow(function(Format::widen(pairs)...)) |
           Format::narrow(function(Format::widen(pairs >> 16)...)) << 16;
  };
  compute(decoder, decoder.target<u32>(0), both, sources...);
}

// A float has more than twice the bits, so its sums and products can safely be rounded again.
template <typename Format>
void plain_arithmetic(Decoder& decoder) {
  const Register<u32> a = decoder.source<u32>(1);
  const Register<u32> b = decoder.source<u32>(2);
  if (decoder.name() == "mul") return compute_pairs<Format>(decoder, std::multiplies<>(), a, b);
  if (decoder.name() != "fma") {
    const auto sum = [sign = decoder.name() == "sub" ? -1.0F : 1.0F](float x, float y) {
      return x + sign * y;
    };
    return compute_pairs<Format>(decoder, sum, a, b);
  }
  using Product = typename Format::Product;
  const auto fused_sum = [](Product x, Product y, Product z) {
    return float_for_narrowing(sum_for_narrowing(x * y, z));
  };
  compute_pairs<Format>(decoder, fused_sum, a, b, decoder.source<u32>(3));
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

void sum_or_product(Decoder& decoder) {
  if (decoder.has("ftz") || decoder.has("sat") || decoder.has("relu"))
    return exact_or_approximate(decoder);
  decoder.accept("rn");
  with_sixteen_bits(decoder, decoder.type(),
                    [&]<typename Format>(Format) { plain_arithmetic<Format>(decoder); });
}

}  // namespace

Family half_arithmetic() {
  Family family{{"min", least_or_greatest_half}, {"max", least_or_greatest_half}};
  for (const char* name : {"add", "sub", "mul", "fma"}) family[name] = sum_or_product;
  for (const char* name : {"neg", "abs", "ex2", "tanh"}) family[name] = exact_or_approximate;
  return family;
}

}  // namespace sim
