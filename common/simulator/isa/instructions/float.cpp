// Arithmetic in single and double precision. An approximate instruction gets the nearest value,
// which is within the error that PTX allows it.
#include <numbers>

#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/powers.hpp"
#include "common/simulator/isa/instructions/rounding.hpp"

namespace sim {
namespace {

// `function` takes `count` values of type T. The modifiers become instructions around it.
template <typename T, std::size_t count, bool each = false, typename Function>
void arithmetic(Decoder& decoder, Function function) {
  const Rounding rounding = rounding_of(decoder);
  const bool flushes = decoder.accept("ftz");
  const bool saturates = decoder.accept("sat");
  if (decoder.operand_count() != count + 1) decoder.refuse();
  const auto flush = [](T a) { return flushed(a); };
  std::array<Register<T>, count> sources;
  for (std::size_t i = 0; i < count; ++i) {
    sources[i] = decoder.source<T>(i + 1);
    if (flushes) sources[i] = value(decoder, flush, sources[i]);
  }
  const Register<T> target = decoder.target<T>(0);
  const auto exact = [=](auto... values) { return canonical(static_cast<T>(function(values...))); };
  const auto emit = [&](auto... rows) {
    if constexpr (each) {
      compute_each(decoder, target, exact, rows...);
    } else {
      compute(decoder, target, exact, rows...);
    }
  };
  with_rounding(decoder, rounding, [&] { std::apply(emit, sources); });
  if (flushes) compute(decoder, target, flush, target);
  if (saturates) compute(decoder, target, [](T a) { return saturated(a); }, target);
}

template <std::size_t count, auto function>
void in_either_precision(Decoder& decoder) {
  decoder.accept_any({"approx", "full"});
  with_float(decoder, decoder.type(),
             [&]<typename T>(T) { arithmetic<T, count>(decoder, function); });
}

template <auto function>
void approximate(Decoder& decoder) {
  decoder.expect_any({"approx"});
  with_float(decoder, decoder.type(), [&]<typename T>(T) {
    arithmetic<T, 1, true>(decoder, [](T a) { return function(double{a}); });
  });
}

void divide_floats(Decoder& decoder) {
  if (decoder.has("ftz") && (decoder.has("rm") || decoder.has("rp"))) {
    decoder.type();
    // A quotient is flushed before it can be rounded up to a normal number.
    return arithmetic<float, 2, true>(decoder, [](float a, float b) {
      return std::abs(double{a} / b) < 0x1p-126 ? 0 * (a / b) : a / b;
    });
  }
  if (!decoder.accept("approx")) return in_either_precision<2, std::divides<>{}>(decoder);
  decoder.type();
  // It multiplies by a reciprocal, which is 0 for the largest divisors.
  arithmetic<float, 2>(decoder, [](float a, float b) {
    return std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b;
  });
}

void least_or_greatest(Decoder& decoder) {
  const bool is_least = decoder.name() == "min";
  const bool nan_wins = decoder.accept("NaN");
  const bool by_magnitude = decoder.accept("xorsign") && decoder.accept("abs");
  with_float(decoder, decoder.type(), [&]<typename T>(T) {
    if (nan_wins || by_magnitude) {
      return arithmetic<T, 2, true>(
          decoder, [=](T a, T b) { return choose(a, b, is_least, nan_wins, by_magnitude); });
    }
    if (is_least) return arithmetic<T, 2>(decoder, [](T a, T b) { return least(a, b); });
    arithmetic<T, 2>(decoder, [](T a, T b) { return greatest(a, b); });
  });
}

void copy_sign(Decoder& decoder) {
  with_float(decoder, decoder.type(), [&]<typename T>(T) {
    map(decoder, [](T sign, T magnitude) { return std::copysign(magnitude, sign); });
  });
}

void test_property(Decoder& decoder) {
  const std::string_view property =
      decoder.expect_any({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  with_float(decoder, decoder.type(), [&]<typename T>(T) {
    map_each(decoder, [=](T a) {
      if (property == "finite") return std::isfinite(a);
      if (property == "infinite") return std::isinf(a);
      if (property == "normal") return std::isnormal(a) || a == 0;
      if (property == "subnormal") return std::fpclassify(a) == FP_SUBNORMAL;
      return std::isnan(a) == (property == "notanumber");
    });
  });
}

constexpr auto fused = [](auto a, auto b, auto c) { return std::fma(a, b, c); };
constexpr auto magnitude = [](auto a) { return std::abs(a); };
constexpr auto reciprocal = [](auto a) { return 1 / a; };
constexpr auto root = [](auto a) { return std::sqrt(a); };
constexpr auto reciprocal_root = [](double a) { return 1 / std::sqrt(a); };
// A card first turns the angle into a float that counts turns, so a large one loses its accuracy.
double rounded_angle(double angle) {
  constexpr double turn = 2 * std::numbers::pi;
  constexpr u64 bits_of_float = UINT64_MAX << 29;
  if (std::abs(angle) <= turn) return angle;
  const double turns = angle * static_cast<float>(1 / turn);
  return turn * std::fmod(std::bit_cast<double>(std::bit_cast<u64>(turns) & bits_of_float), 1);
}
constexpr auto sine = [](double a) { return std::sin(rounded_angle(a)); };
constexpr auto cosine = [](double a) { return std::cos(rounded_angle(a)); };
constexpr auto logarithm = [](double a) { return std::log2(a); };
constexpr auto hyperbolic_tangent = [](double a) { return std::tanh(a); };

}  // namespace

Family float_arithmetic() {
  return {{"add", in_either_precision<2, std::plus<>{}>},
          {"sub", in_either_precision<2, std::minus<>{}>},
          {"mul", in_either_precision<2, std::multiplies<>{}>},
          {"fma", in_either_precision<3, fused>},
          {"mad", in_either_precision<3, fused>},
          {"div", divide_floats},
          {"neg", in_either_precision<1, std::negate<>{}>},
          {"abs", in_either_precision<1, magnitude>},
          {"rcp", in_either_precision<1, reciprocal>},
          {"sqrt", in_either_precision<1, root>},
          {"rsqrt", approximate<reciprocal_root>},
          {"sin", approximate<sine>},
          {"cos", approximate<cosine>},
          {"lg2", approximate<logarithm>},
          {"ex2", power_of_two},
          {"tanh", approximate<hyperbolic_tangent>},
          {"min", least_or_greatest},
          {"max", least_or_greatest},
          {"copysign", copy_sign},
          {"testp", test_property}};
}

}  // namespace sim
