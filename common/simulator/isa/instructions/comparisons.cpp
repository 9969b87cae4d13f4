// Comparisons, and the choices that follow from them.
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/sixteen_bits.hpp"

namespace sim {
namespace {

// Every relation is one of five, perhaps with its operands exchanged, perhaps negated.
struct Relation {
  enum Basis { less, at_most, equal, ordered_unequal, ordered } basis;
  bool exchanges = false;
  bool negates = false;
};

Relation relation_of(Decoder& decoder, bool is_floating) {
  using enum Relation::Basis;
  static const auto& relations =
      *new std::map<std::string_view, Relation>{{"eq", {equal}},
                                                {"ne", {ordered_unequal}},
                                                {"lt", {less}},
                                                {"le", {at_most}},
                                                {"gt", {less, true}},
                                                {"ge", {at_most, true}},
                                                {"lo", {less}},
                                                {"ls", {at_most}},
                                                {"hi", {less, true}},
                                                {"hs", {at_most, true}},
                                                {"equ", {ordered_unequal, false, true}},
                                                {"neu", {equal, false, true}},
                                                {"ltu", {at_most, true, true}},
                                                {"leu", {less, true, true}},
                                                {"gtu", {at_most, false, true}},
                                                {"geu", {less, false, true}},
                                                {"num", {ordered}},
                                                {"nan", {ordered, false, true}}};
  for (const auto& [name, relation] : relations) {
    if (!decoder.accept(name)) continue;
    if (is_floating || relation.basis == less || relation.basis == equal) return relation;
    return relation.basis == at_most ? Relation{less, !relation.exchanges, true}
                                     : Relation{equal, false, true};
  }
  decoder.refuse();
}

template <typename T>
void compare(Decoder& decoder, Relation relation, Register<bool> target, Register<T> a,
             Register<T> b) {
  if (relation.exchanges) std::swap(a, b);
  const auto emit = [&](auto holds) {
    decoder.emit_vectorised(
        [=, inversion = relation.negates ? all_lanes : 0](Warp& warp, Lanes lanes) {
          const Values<T> x = warp.registers[a];
          const Values<T> y = warp.registers[b];
          using Mask = std::conditional_t<sizeof(T) == 8, u64, u32>;
          Mask result = 0;
          for (int lane = 0; lane < warp_size; ++lane)
            result |= lane_bit[lane] & -Mask{holds(x[lane], y[lane])};
          warp.registers.set_lanes(target, lanes, result ^ inversion);
        });
  };
  if (relation.basis == Relation::less) return emit(std::less<T>());
  if (relation.basis == Relation::equal) return emit(std::equal_to<T>());
  if constexpr (std::is_floating_point_v<T>) {
    if (relation.basis == Relation::at_most) return emit(std::less_equal<T>());
    if (relation.basis == Relation::ordered)
      return emit([](T x, T y) { return !std::isunordered(x, y); });
    emit([](T x, T y) { return std::islessgreater(x, y); });
  }
}

// Compares operands 1 and 2, or one half of each, and combines the result with operand 3.
class Comparison {
 public:
  Comparison(Decoder& decoder, Type type)
      : decoder_(decoder),
        type_(type),
        relation_(relation_of(decoder, ptx::is_floating(type))),
        flushes_(decoder.accept("ftz")),
        logic_(decoder.accept_any({"and", "or", "xor"})) {}

  void emit(Register<bool> target, int half, bool negated = false) {
    Relation relation = relation_;
    relation.negates ^= negated;
    const Register<bool> plain = logic_.empty() ? target : decoder_.temporary<bool>();
    if (type_ == Type::f64) {
      compare(decoder_, relation, plain, decoder_.source<double>(1), decoder_.source<double>(2));
    } else if (ptx::is_floating(type_)) {
      compare(decoder_, relation, plain, as_float(1, half), as_float(2, half));
    } else {
      with_integer(decoder_, type_, [&]<typename T>(T) {
        compare(decoder_, relation, plain, decoder_.source<T>(1), decoder_.source<T>(2));
      });
    }
    if (logic_.empty()) return;
    const auto combine = [logic = logic_[0]](bool a, bool b) {
      return logic == 'a' ? a && b : logic == 'o' ? a || b : a != b;
    };
    compute_each(decoder_, target, combine, plain, decoder_.source<bool>(3));
  }

  Register<bool> result(int half, bool negated = false) {
    const Register<bool> target = decoder_.temporary<bool>();
    emit(target, half, negated);
    return target;
  }

 private:
  Register<float> as_float(std::size_t index, int half) {
    if (type_ == Type::f32) {
      const Register<float> plain = decoder_.source<float>(index);
      return flushes_ ? value(decoder_, [](float a) { return flushed(a); }, plain) : plain;
    }
    if (is_half(type_) && !flushes_) {
      const auto widen = [shift = 16 * half](u32 pair) { return Half::widen(pair >> shift); };
      return value(decoder_, widen, decoder_.source<u32>(index));
    }
    const auto widen = [format = SmallFloat::of(decoder_, type_), flushes = flushes_,
                        half](u32 pair) {
      const u32 encoded = pair >> 16 * half;
      return format.widen(flushes ? format.flushed(encoded) : encoded);
    };
    const Register<float> wide = decoder_.temporary<float>();
    compute_each(decoder_, wide, widen, decoder_.source<u32>(index));
    return wide;
  }

  Decoder& decoder_;
  Type type_;
  Relation relation_;
  bool flushes_;
  std::string_view logic_;
};

void set_predicate(Decoder& decoder) {
  const Type type = decoder.type();
  Comparison comparison(decoder, type);
  const auto targets = decoder.parts(0);
  if (targets.size() == 1) return comparison.emit(decoder.target<bool>(0), 0);
  // The second is for the upper halves of pairs, and otherwise for the opposite relation.
  const std::array results{comparison.result(0),
                           comparison.result(is_pair(type) ? 1 : 0, !is_pair(type))};
  for (std::size_t i = 0; i < results.size(); ++i) {
    compute(decoder, decoder.target<bool>(targets[i]), [](bool a) { return a; }, results[i]);
  }
}

void set_value(Decoder& decoder) {
  const Type to = decoder.type();
  const Type from = decoder.type();
  Comparison comparison(decoder, from);
  const u32 yes = to == Type::f32        ? std::bit_cast<u32>(1.0F)
                  : ptx::is_floating(to) ? SmallFloat::of(decoder, to).narrow(1)
                  : is_pair(from)        ? UINT16_MAX
                                         : UINT32_MAX;
  const Register<bool> upper = is_pair(from) ? comparison.result(1) : decoder.constant<bool>(0);
  const auto encode = [yes](bool low, bool high) {
    return (low ? yes : 0) | (high ? yes << 16 : 0);
  };
  compute(decoder, decoder.target<u32>(0), encode, comparison.result(0), upper);
}

template <typename T>
void select_as(Decoder& decoder, Type type, Register<bool> condition) {
  const auto source = [&](std::size_t index) -> Register<T> {
    if (type == Type::f32) return {decoder.source<float>(index)};
    return type == Type::f64 ? Register<T>{decoder.source<double>(index)}
                             : decoder.source<T>(index);
  };
  const auto select = [](T a, T b, bool first) { return b ^ ((a ^ b) & -T{first}); };
  compute(decoder, decoder.target<T>(0), select, source(1), source(2), condition);
}

void select_by_predicate(Decoder& decoder) {
  const Type type = decoder.type();
  with_cell(type, [&]<typename T>(T) { select_as<T>(decoder, type, decoder.source<bool>(3)); });
}

void select_by_sign(Decoder& decoder) {
  const Type type = decoder.type();
  const auto float_test = [flushes = decoder.accept("ftz")](float c) {
    return (flushes ? flushed(c) : c) >= 0;
  };
  const Register<bool> condition =
      decoder.type() == Type::f32
          ? value(decoder, float_test, decoder.source<float>(3))
          : value(decoder, [](s32 c) { return c >= 0; }, decoder.source<s32>(3));
  with_cell(type, [&]<typename T>(T) { select_as<T>(decoder, type, condition); });
}

}  // namespace

Family comparisons() {
  return {{"setp", set_predicate},
          {"set", set_value},
          {"selp", select_by_predicate},
          {"slct", select_by_sign}};
}

}  // namespace sim
