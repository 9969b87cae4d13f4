// 2 to the power of a float, with the result of std::exp2 in doubles, but for all lanes at once.
//
// A polynomial estimates each power. If both ends of its range of error round to one float, that
// float is the answer. Otherwise, about once in a thousand warps, the library decides.
#include "common/simulator/isa/instructions/powers.hpp"

#include <numbers>

#include "common/simulator/isa/instructions/sixteen_bits.hpp"

namespace sim {
namespace {

struct PowerOfTwo {
  Register<float> target;
  Register<float> source;

  // Taylor's series. From -0.5 to 0.5, its relative error is less than 4e-13.
  static constexpr double tolerance = 1e-12;
  static constexpr std::array<double, 11> terms = [] {
    std::array<double, 11> series{1};
    for (int i = 1; i < 11; ++i) series[i] = series[i - 1] * std::numbers::ln2 / i;
    return series;
  }();

  static double estimate(float exponent) {
    constexpr float limit = 200;  // beyond it, a float is 0 or infinite
    const double x = std::bit_cast<float>(either(std::abs(exponent) > limit,
                                                 std::bit_cast<u32>(std::copysign(limit, exponent)),
                                                 std::bit_cast<u32>(exponent)));
    // This sum has the nearest whole number, as a double's biased exponent, in its low bits.
    constexpr double shift = 0x1.8p52 + 1023;
    const double whole = x + shift;
    const double rest = x - (whole - shift);
    double sum = terms[10];
#pragma GCC unroll 10
    for (int i = 9; i >= 0; --i) sum = sum * rest + terms[i];
    return sum * std::bit_cast<double>(std::bit_cast<u64>(whole) << 52);
  }

  void operator()(Warp& warp, Lanes lanes) const {
    const Values<float> exponents = warp.registers[source];
    alignas(64) PerLane<float> powers;
    Lanes unsure = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      const double power = estimate(exponents[lane]);
      powers[lane] = static_cast<float>(power * (1 - tolerance));
      unsure |=
          lane_bit[lane] & -Lanes{powers[lane] != static_cast<float>(power * (1 + tolerance))};
    }
    for (const int lane : EachLane{unsure & lanes})
      powers[lane] = canonical(static_cast<float>(std::exp2(double{exponents[lane]})));
    blend(warp.registers.at<float>(target), powers.data(), lanes);
  }
};

}  // namespace

void power_of_two(Decoder& decoder) {
  decoder.expect_any({"approx"});
  if (decoder.type() != Type::f32 || decoder.operand_count() != 2) decoder.refuse();
  const Register<float> source = decoder.source<float>(1);
  const Register<float> target = decoder.target<float>(0);
  decoder.emit_vectorised(PowerOfTwo{target, source});
  // A subnormal exponent gives 1 whether it is flushed or not.
  if (decoder.accept("ftz")) compute(decoder, target, [](float a) { return flushed(a); }, target);
}

}  // namespace sim
