#include "common/simulator/isa/instructions/carry.hpp"

#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

template <typename T>
Register<T> half_of_product(Decoder& decoder, Type type) {
  const bool is_high = decoder.expect_any({"lo", "hi"}) == "hi";
  const Register<T> product = decoder.temporary<T>();
  const auto multiply = [=](T a, T b) -> T {
    using Signed = std::make_signed_t<T>;
    if (!is_high) return a * b;
    return ptx::is_signed(type) ? high_half<Signed>(a, b) : high_half(a, b);
  };
  compute_each(decoder, product, multiply, decoder.source<T>(1), decoder.source<T>(2));
  return product;
}

void with_carry_in(Decoder& decoder) { add_with_carry(decoder, decoder.accept("cc")); }

}  // namespace

// A subtraction adds the complement and one, so after it the flag means that nothing was borrowed.
void add_with_carry(Decoder& decoder, bool sets_carry) {
  const bool takes_carry = decoder.name().ends_with('c');
  const bool subtracts = decoder.name().starts_with("sub");
  const bool multiplies = decoder.name().starts_with("mad");
  const Type type = decoder.type();
  with_cell(type, [&]<typename T>(T) {
    const Register<T> a = multiplies ? half_of_product<T>(decoder, type) : decoder.source<T>(1);
    const Register<T> b = decoder.source<T>(multiplies ? 3 : 2);
    decoder.emit([=, target = decoder.target<T>(0)](Warp& warp, Lanes lanes) {
      warp.registers.set_each(target, lanes, [&](int lane) {
        const T second = warp.registers[b][lane];
        const bool carry = takes_carry ? has(warp.carries, lane) : subtracts;
        const Twice<T> sum =
            Twice<T>{warp.registers[a][lane]} + (subtracts ? ~second : second) + carry;
        if (sets_carry)
          warp.carries = (warp.carries & ~lane_bit[lane]) | Lanes(sum >> bits_in<T>) << lane;
        return sum;
      });
    });
  });
}

Family carry_arithmetic() {
  return {{"addc", with_carry_in}, {"subc", with_carry_in}, {"madc", with_carry_in}};
}

}  // namespace sim
