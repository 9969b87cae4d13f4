// The quick conversions of halves and bfloat16 agree with the general ones.
#include "common/simulator/isa/instructions/sixteen_bits.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace sim;

namespace {

// Tries every value, the tie above it, and the neighbours of that tie.
template <typename Format>
void compare_with(const SmallFloat& general) {
  for (u32 bits = 0; bits <= UINT16_MAX; ++bits) {
    const double value = general.widen(bits);
    const float wide = Format::widen(bits);
    bool agrees = std::isnan(value) ? std::isnan(wide) : wide == value;
    const double gap = (bits & general.nan()) == general.largest()
                           ? value - general.widen(bits - 1)
                           : general.widen(bits + 1) - value;
    const double tie = value + gap / 2;
    for (const double exact : {value, tie, std::nextafter(tie, 0), std::nextafter(tie, 2 * tie),
                               value * 0x1p-40, value * 0x1p40}) {
      agrees = agrees && Format::narrow(float_for_narrowing(exact)) == general.narrow(exact);
    }
    if (!agrees) FAIL("they differ near the value whose bits are " << bits);
  }
  SUCCEED();
}

}  // namespace

TEST_CASE("every half converts in the quick way as in the general one") {
  compare_with<Half>(half_format);
}

TEST_CASE("every bfloat16 converts in the quick way as in the general one") {
  compare_with<Bfloat>(bfloat_format);
}
