#include "tests/instructions/cases.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

namespace instructions {
namespace {

using Texts = std::vector<std::string>;

// "a<b|c>d" gives "abd" and "acd".
Texts expand(const std::string& pattern) {
  const std::size_t open = pattern.find('<');
  if (open == std::string::npos) return {pattern};
  const std::size_t close = pattern.find('>', open);
  Texts texts;
  for (std::size_t start = open + 1; start <= close;) {
    const std::size_t end = pattern.find_first_of("|>", start);
    for (const std::string& rest : expand(pattern.substr(close + 1))) {
      texts.push_back(pattern.substr(0, open) + pattern.substr(start, end - start) + rest);
    }
    start = end + 1;
  }
  return texts;
}

class Table {
 public:
  // $T in the pattern is each of the types, and $R each of the result types.
  void add(const std::string& types, const std::string& pattern,
           const std::string& result_types = "", Tolerance tolerance = {}) {
    for (const std::string& type : expand(types)) {
      for (const std::string& result : expand(result_types.empty() ? type : result_types)) {
        for (std::string text : expand(pattern)) {
          boost::replace_all(text, "$T", type);
          boost::replace_all(text, "$R", result);
          cases.push_back({text, type, result, tolerance, architecture});
        }
      }
    }
  }

  std::vector<Case> cases;
  int architecture = 89;  // of the cases that are added from now on
};

constexpr const char* integers = "<u|s><16|32|64>";
constexpr const char* bit_types = "b<16|32|64>";

// clang-format off
void add_integers(Table& t) {
  t.add(integers, "<add|sub|mul.lo|mul.hi|min|max>.$T $d, $a, $b");
  t.add(integers, "<div|rem>.$T $d, $a, $b");
  t.add(integers, "<mad.lo|mad.hi|sad>.$T $d, $a, $b, $c");
  t.add("s<16|32|64>", "<abs|neg>.$T $d, $a");
  t.add("s32", "<add|sub>.sat.$T $d, $a, $b");
  t.add("s32", "<mad|mad24>.hi.sat.$T $d, $a, $b, $c");
  t.add("<u|s>16", "mul.wide.$T $d, $a, $b; mad.wide.$T $e, $a, $c, $d", "b32");
  t.add("<u|s>32", "mul.wide.$T $d, $a, $b; mad.wide.$T $e, $a, $c, $d", "b64");
  t.add("<u|s>32", "mul24.<lo|hi>.$T $d, $a, $b");
  t.add("<u|s>32", "mad24.<lo|hi>.$T $d, $a, $b, $c");
  t.add("<u|s>32", "<dp4a|dp2a.lo|dp2a.hi>.$T.<u|s>32 $d, $a, $b, $c");
  t.add("<u|s><32|64>", "add.cc.$T $d, $a, $b; addc.cc.$T $e, $b, $c; addc.$T $d, $d, $a");
  t.add("<u|s><32|64>", "sub.cc.$T $d, $a, $b; subc.cc.$T $e, $b, $c; subc.$T $d, $d, $a");
  t.add("<u|s><32|64>", "mad.<lo|hi>.cc.$T $d, $a, $b, $c; madc.<lo|hi>.$T $e, $a, $c, $b");
  t.add("<u|s>32", "v<add|sub|avrg|absdiff|min|max><2|4>.$T.$T.$T<|.sat|.add> $d, $a, $b, $c");
  t.add("<u|s>32", "v<add|sub|absdiff|min|max>.$T.$T.<u|s>32<|.sat> $d, $a, $b");
  t.add("<u|s>32", "vset<2|4>.$T.$T.<eq|ne|lt|le|gt|ge> $d, $a, $b, $c");
}

void add_bits(Table& t) {
  t.add(bit_types, "<and|or|xor>.$T $d, $a, $b");
  t.add(bit_types, "<not|cnot>.$T $d, $a");
  t.add(bit_types, "shl.$T $d, $a, <%n|5|70>");
  t.add("<b|u|s><16|32|64>", "shr.$T $d, $a, <%n|5|70>");
  t.add("b32", "shf.<l|r>.<clamp|wrap>.$T $d, $a, $b, %n");
  t.add("b32", "lop3.$T $d, $a, $b, $c, <0x96|0xe8|0x1b|0xca>");
  t.add("b32", "prmt.$T<|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16> $d, $a, $b, $c");
  t.add("b32", "bmsk.<clamp|wrap>.$T $d, %n, %m");
  t.add("b32", "and.b32 %n, %n, 31; sub.s32 %m, %m, 8; fns.$T $d, $a, %n, %m");
  t.add("<u|s>32", "szext.<clamp|wrap>.$T $d, $a, %n");
  t.add("b<32|64>", "<popc|clz>.$T $d, $a", "u32");
  t.add("b<32|64>", "brev.$T $d, $a");
  t.add("b<32|64>", "and.b32 %n, %n, 255; and.b32 %m, %m, 255; bfi.$T $d, $a, $b, %n, %m");
  t.add("<u|s><32|64>", "and.b32 %n, %n, 255; and.b32 %m, %m, 255; bfe.$T $d, $a, %n, %m");
  t.add("<u|s><32|64>", "bfind<|.shiftamt>.$T $d, $a", "u32");
  t.add("b32", "setp.lt.u32 %r, $a, $b; <and|or|xor>.pred %q, %r, %p; not.pred %r, %r");
  t.add("b16", "mov.b32 $d, {$a, $b}", "b32");
  t.add("b16", "mov.b64 $d, {$a, $b, $c, $a}", "b64");
  t.add("b32", "mov.b32 {$d, $e}, $a", "b16");
  t.add("b64", "mov.b64 {$d, $e}, $a", "b32");
}

void add_floats(Table& t) {
  t.add("f32", "<add|sub|mul>.<rn|rz|rm|rp><|.ftz|.sat>.$T $d, $a, $b");
  t.add("f64", "<add|sub|mul|div>.<rn|rz|rm|rp>.$T $d, $a, $b");
  t.add("f32", "fma.<rn|rz|rm|rp><|.ftz|.sat>.$T $d, $a, $b, $c");
  t.add("f64", "<fma|mad>.<rn|rz|rm|rp>.$T $d, $a, $b, $c");
  t.add("f32", "div.<rn|rz|rm|rp><|.ftz>.$T $d, $a, $b");
  t.add("f32", "<rcp|sqrt>.<rn|rz|rm|rp><|.ftz>.$T $d, $a");
  t.add("f64", "<rcp|sqrt>.<rn|rz|rm|rp>.$T $d, $a");
  t.add("f32", "<abs|neg><|.ftz>.$T $d, $a");
  t.add("f64", "<abs|neg>.$T $d, $a");
  t.add("f32", "<min|max><|.ftz><|.NaN><|.xorsign.abs>.$T $d, $a, $b");
  t.add("f64", "<min|max>.$T $d, $a, $b");
  t.add("f<32|64>", "copysign.$T $d, $a, $b");
  t.add("f<32|64>", "testp.<finite|infinite|number|notanumber|normal|subnormal>.$T %q, $a");
  t.add("f16<|x2>", "<add|sub|mul>.rn<|.ftz|.sat>.$T $d, $a, $b");
  t.add("f16<|x2>", "fma.rn<|.ftz|.sat|.relu>.$T $d, $a, $b, $c");
  t.add("bf16<|x2>", "fma.rn<|.relu>.$T $d, $a, $b, $c");
  t.add("<|b>f16<|x2>", "<abs|neg>.$T $d, $a");
  t.add("<|b>f16<|x2>", "<min|max><|.NaN><|.xorsign.abs>.$T $d, $a, $b");

  const double least = std::exp2(-148);
  t.add("f32", "div.<approx|full><|.ftz>.$T $d, $a, $b", "", {std::exp2(-22), least});
  t.add("f32", "<rcp|sqrt|rsqrt|ex2>.approx<|.ftz>.$T $d, $a", "", {std::exp2(-22), least});
  t.add("f32", "lg2.approx<|.ftz>.$T $d, $a", "", {std::exp2(-22), std::exp2(-22)});
  t.add("f32", "<sin|cos>.approx<|.ftz>.$T $d, $a", "", {0, std::exp2(-20.5), 6.28});
  t.add("f32", "tanh.approx.$T $d, $a", "", {std::exp2(-11), least});
  t.add("f64", "<rcp|rsqrt>.approx.ftz.$T $d, $a", "", {std::exp2(-19)});
  t.add("f64", "rsqrt.approx.$T $d, $a", "", {std::exp2(-51)});
  t.add("f16", "ex2.approx.$T $d, $a", "", {std::exp2(-9.9), std::exp2(-24)});
  t.add("f16", "tanh.approx.$T $d, $a", "", {0, std::exp2(-10.987)});
}

void add_comparisons(Table& t) {
  t.add(integers, "setp.<eq|ne|lt|le|gt|ge>.$T %q, $a, $b");
  t.add("u32", "setp.<lo|ls|hi|hs>.$T %q, $a, $b");
  t.add("f<16|32|64>", "setp.<eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan>.$T %q, $a, $b");
  t.add("f<16|32>", "setp.<eq|lt>.ftz.$T %q, $a, $b");
  t.add("<s32|f32|f16x2>", "setp.lt.<and|or|xor>.$T %q\\%r, $a, $b, <|!>%p");
  t.add("<s32|f32|f64>", "set.<lt|ne>.$R.$T $d, $a, $b", "<u32|s32|f32>");
  t.add("f16x2", "set.<lt|neu>.$R.$T $d, $a, $b", "<u32|f16x2>");
  t.add("f16", "set.<lt|neu>.$R.$T $d, $a, $b", "<u16|u32|f16>");
  t.add("<b16|b32|b64|f32|f64>", "selp.$T $d, $a, $b, %p");
  t.add("<s32|f32>", "slct.b32.$T $d, $a, $b, $c");
}

void add_conversions(Table& t) {
  const std::string all_integers = "<u|s><8|16|32|64>";
  t.add(all_integers, "cvt.$R.$T $d, $a", all_integers);
  t.add("<u|s>64", "cvt.sat.$R.$T $d, $a", "<u|s><8|16|32>");
  t.add("s32", "cvt.sat.$R.$T $d, $a", "u<8|16|32|64>");
  t.add("s32", "cvt.pack.sat.<u|s>16.$T $d, $a, $b");
  t.add("s32", "cvt.pack.sat.<u|s><8|4>.$T.b32 $d, $a, $b, $c");
  t.add("<u8|s16|u32|s32|u64|s64>", "cvt.<rn|rz|rm|rp>.$R.$T $d, $a", "f<16|32|64>");
  t.add("f<16|32|64>", "cvt.<rni|rzi|rmi|rpi>.$R.$T $d, $a", all_integers);
  t.add("f<16|32|64>", "cvt.<rni|rzi|rmi|rpi>.$T.$T $d, $a");
  t.add("f32", "cvt.<rmi|rpi>.ftz.$R.$T $d, $a", "<s32|f32>");
  t.add("f32", "cvt<.ftz|.sat>.$R.$T $d, $a", "f<32|64>");
  t.add("<f16|f32>", "cvt.$R.$T $d, $a", "f64");
  t.add("<|b>f16", "cvt.$R.$T $d, $a", "f32");
  t.add("f64", "cvt.<rn|rz|rm|rp><|.sat>.$R.$T $d, $a", "f<16|32>");
  t.add("f32", "cvt.<rn|rz|rm|rp><|.ftz|.sat>.$R.$T $d, $a", "f16");
  t.add("f32", "cvt.<rn|rz><|.relu><|.satfinite>.$R.$T $d, $a", "bf16");
  t.add("f32", "cvt.<rn|rz><|.relu><|.satfinite>.$R.$T $d, $a, $b", "<|b>f16x2");
  t.add("f32", "cvt.rna<|.satfinite>.$R.$T $d, $a", "tf32");
  t.add("f32", "cvt.rn.satfinite<|.relu>.$R.$T $d, $a, $b", "<e4m3|e5m2>x2");
  t.add("f16x2", "cvt.rn.satfinite.$R.$T $d, $a", "<e4m3|e5m2>x2");
  t.add("<e4m3|e5m2>x2", "cvt.rn<|.relu>.$R.$T $d, $a", "f16x2");
}

// %global and %shared point to 32 bytes of the thread's own.
void add_memory(Table& t) {
  for (const std::string space : {"global", "shared"}) {
    const auto atomic = [&](const std::string& types, const std::string& bits, const std::string& update, const std::string& operands = "$b") {
      t.add(types, fmt::format("st.{0}.{1} [%{0}], $a; atom.{0}.{2}.$T $d, [%{0}], {3}; ld.{0}.{1} $e, [%{0}]", space, bits, update, operands));
    };
    atomic("<u|s>32", "b32", "<add|min|max>");
    atomic("u32", "b32", "<inc|dec>");
    atomic("<u|s>64", "b64", "<min|max>");
    atomic("<u64|f64>", "b64", "add");
    atomic("f32", "b32", "add");
    atomic("f16", "b16", "add.noftz");
    atomic("f16x2", "b32", "add.noftz");
    atomic("b<32|64>", "$T", "<and|or|xor|exch>");
    atomic(bit_types, "$T", "cas", "$b, $c");
  }
  t.add("b32", "st.shared.b32 [%shared], $a; ld.shared.<u|s><8|16> $d, [%shared+2]", "b<32|64>");
  t.add("b32", "st.global.v4.b32 [%global], {$a, $b, $c, $a}; ld.global.v2.b64 {$d, $e}, [%global]", "b64");
  t.add("b32", "cp.async.ca.shared.global [%shared], [%in0], 16, <0|5|16>; cp.async.wait_all; ld.shared.v4.b32 $D4, [%shared]");
}

void add_warp_calls(Table& t) {
  t.add("b32", "and.b32 %n, %n, 31; shfl.sync.<up|down|bfly|idx>.b32 $d\\%q, $a, <%n|3>, <0|0x1f|0x181f|0x1000>, -1");
  t.add("b32", "setp.ne.u32 %r, $a, 0; vote.sync.<all|any|uni>.pred %q, <%r|!%r|%p>, -1");
  t.add("b32", "vote.sync.ballot.b32 %m, %p, -1; @%p activemask.b32 $d; @%p redux.sync.add.u32 $e, $a, %m");
  t.add("b<32|64>", "match.any.sync.$T $d, $b, -1; match.all.sync.$T $e\\%q, $b, -1", "b32");
  t.add("<u|s>32", "redux.sync.<add|min|max>.$T $d, $a, -1");
  t.add("b32", "redux.sync.<and|or|xor>.$T $d, $a, -1");
  t.add("b32", "bar.red.popc.u32 $d, 0, %p; bar.red.and.pred %q, 0, %p; bar.red.or.pred %r, 0, !%p");
  t.add("b32", "mov.u32 $d, %<laneid|lanemask_eq|lanemask_lt|lanemask_le|lanemask_gt|lanemask_ge>");
}

void add_matrices(Table& t) {
  const std::string mma = "mma.sync.aligned.";
  t.add("<|b>f16", mma + "m16n8k8.row.col.f32.$T.$T.f32 $D4, $A2, $B1, $C4", "f32");
  t.add("<|b>f16", mma + "m16n8k16.row.col.f32.$T.$T.f32 $D4, $A4, $B2, $C4", "f32");
  t.add("f16", mma + "m16n8k8.row.col.f16.$T.$T.f16 $D2, $A2, $B1, $C2");
  t.add("f16", mma + "m16n8k16.row.col.f16.$T.$T.f16 $D2, $A4, $B2, $C2");
  t.add("tf32", mma + "m16n8k4.row.col.f32.$T.$T.f32 $D4, $A2, $B1, $C4", "f32");
  t.add("tf32", mma + "m16n8k8.row.col.f32.$T.$T.f32 $D4, $A4, $B2, $C4", "f32");
  t.add("<e4m3|e5m2>", mma + "m16n8k32.row.col.f32.$T.$T.f32 $D4, $A4, $B2, $C4", "f32");
  t.add("f64", mma + "m8n8k4.row.col.f64.$T.$T.f64 {$d, $e}, {$a}, {$b}, {$c, $a}");
  for (const auto& [type, k] : {std::pair{"<u|s>8", 16}, {"<u|s>4", 32}}) {
    const auto shape = [&](const char* sides, int depth) { return mma + sides + std::to_string(depth) + ".row.col<|.satfinite>.s32.$T.$T.s32 "; };
    t.add(type, shape("m8n8k", k) + "$D2, $A1, $B1, $C2", "s32");
    t.add(type, shape("m16n8k", k) + "$D4, $A2, $B1, $C4", "s32");
    t.add(type, shape("m16n8k", 2 * k) + "$D4, $A4, $B2, $C4", "s32");
  }
  t.add("b1", mma + "m16n8k256.row.col.s32.b1.b1.s32.<and|xor>.popc $D4, $A4, $B2, $C4", "s32");

  const std::string fill = "st.shared.v4.b32 [%shared], $A4; bar.warp.sync -1; ldmatrix.sync.aligned.m8n8.";
  t.add("b32", fill + "x1<|.trans>.shared.b16 $D1, [%shared]");
  t.add("b32", fill + "x2<|.trans>.shared.b16 $D2, [%shared]");
  t.add("b32", fill + "x4<|.trans>.shared.b16 $D4, [%shared]");
  t.add("b32", "movmatrix.sync.aligned.m8n8.trans.b16 $d, $a");

  // A fragment's layout is opaque, so these go from memory to memory.
  const auto wmma = [&](const std::string& type, const std::string& result, const std::string& shape, const std::string& a, const std::string& b, const std::string& c) {
    for (const std::string& layouts : expand("<row|col><row|col>")) {
      const auto load = [&](char role, const std::string& layout, const std::string& rest) {
        return fmt::format("wmma.load.{}.sync.aligned.{}.{}.global.{}; ", role, layout, shape, rest);
      };
      const std::string first = layouts.substr(0, 3);
      const std::string second = layouts.substr(3);
      const std::string loads = load('a', first, fmt::format("$T $A{}, [%warp_in0]", a)) + load('b', second, fmt::format("$T $B{}, [%warp_in1]", b)) +
                                load('c', first, fmt::format("$R $C{}, [%warp_in2]", c));
      t.add(type, fmt::format("{0}wmma.mma.sync.aligned.{1}.{2}.{3}{4} $C{7}, $A{5}, $B{6}, $C{7}; wmma.store.d.sync.aligned.{2}.{3}.global.$R [%warp_out], $C{7}",
                              loads, first, second, shape, type == "f16" ? ".$R.$R" : ".$R.$T.$T.$R", a, b, c), result);
    }
  };
  for (const std::string& shape : expand("<m16n16|m32n8|m8n32>k16")) {
    wmma("f16", "f32", shape, "8", "8", "8");
    wmma("f16", "f16", shape, "8", "8", "4");
  }
  wmma("bf16", "f32", "m16n16k16", "4", "4", "8");
  wmma("bf16", "f32", "m32n8k16", "8", "2", "8");
  wmma("tf32", "f32", "m16n16k8", "4", "4", "8");
  wmma("<u|s>8", "s32", "m16n16k16", "2", "2", "8");
  wmma("s8", "s32", "m8n32k16", "1", "4", "8");
}

void add_hopper(Table& t) {
  t.architecture = 90;
  t.add("b32", "<add|min|max>.<u|s>16x2 $d, $a, $b");
  t.add("b32", "<min|max>.relu.<s16x2|s32> $d, $a, $b");
  t.add("b32", "add.<u|s>16x2 $e, $a, $b; <min|max>.s16x2 $d, $e, $c");
  t.add("bf16<|x2>", "<add|sub|mul>.rn.$T $d, $a, $b");
  t.add("bf16", "setp.<eq|ne|lt|ge|ltu|num|nan>.$T %q, $a, $b");
  t.add("bf16x2", "setp.<lt|neu>.$T %q\\%r, $a, $b");
  t.add("bf16x2", "set.<lt|neu>.$R.$T $d, $a, $b", "<u32|bf16x2>");
  t.add("bf16", "ex2.approx.ftz.$T $d, $a", "", {std::exp2(-7), std::exp2(-126)});
  t.add("bf16", "tanh.approx.$T $d, $a", "", {0, std::exp2(-8)});
  t.add("<s16|u32|s64|f16|f64>", "cvt.<rn|rz|rm|rp>.$R.$T $d, $a", "bf16");
  t.add("f32", "cvt.<rm|rp>.$R.$T $d, $a", "bf16");
  t.add("bf16", "cvt.<rni|rzi|rmi|rpi>.$R.$T $d, $a", "<u16|s32|u64|bf16>");
  t.add("bf16", "cvt.<rn|rz>.$R.$T $d, $a", "f16");
  t.add("bf16", "cvt.$R.$T $d, $a", "f64");
  t.add("f32", "cvt.<rn|rz><|.relu>.$R.$T $d, $a", "tf32");

  for (const std::string space : {"global", "shared"}) {
    for (const auto& [type, bits] : {std::pair{"bf16", 16}, {"bf16x2", 32}})
      t.add(type, fmt::format("st.{0}.b{1} [%{0}], $a; atom.{0}.add.noftz.$T $d, [%{0}], $b; ld.{0}.b{1} $e, [%{0}]", space, bits));
  }
  const std::string before = "st.global.v4.b32 [%global], $A4; ";
  const std::string after = "; ld.global.v4.b32 $D4, [%global]";
  t.add("f32", before + "atom.global.add.v2.$T {$d, $e}, [%global], $B2");
  t.add("f32", before + "red.global.add.v2.$T [%global], $B2" + after);
  t.add("f32", before + "atom.global.add.v4.$T $C4, [%global], $B4" + after);
  t.add("<|b>f16", before + "red.global.<add|min|max>.noftz.v2.$T [%global], {$b, $c}" + after);
  t.add("<|b>f16", before + "red.global.add.noftz.v8.$T [%global], {$b, $c, $a, $b, $c, $a, $b, $c}" + after);
  t.add("<|b>f16x2", before + "atom.global.<add|min|max>.noftz.v4.$T $C4, [%global], $B4" + after);

  for (const char* count : {"1", "2", "4"})
    t.add("b32", fmt::format("st.shared.v4.b32 [%shared], $B4; bar.warp.sync -1; stmatrix.sync.aligned.m8n8.x{0}<|.trans>.shared.b16 [%shared], $A{0}; bar.warp.sync -1; ld.shared.v4.b32 $D4, [%shared]", count));
  t.add("b32", "elect.sync $d\\%q, -1");
  t.add("b32", "vote.sync.ballot.b32 %m, %p, -1; @%p elect.sync $d\\%q, %m");

  // A thread has four sums but only two results, so each result holds two sums.
  const std::string doubles = ".reg .f64 %x, %y; mma.sync.aligned.m16n8k";
  const std::string sums = ".row.col.f64.f64.f64.f64 {$d, $e, %x, %y}, ";
  const std::string rest = ", {$c, $a, $b, $c}; fma.rn.f64 $d, %x, 1024.0, $d; fma.rn.f64 $e, %y, 1024.0, $e";
  t.add("f64", doubles + "4" + sums + "{$a, $c}, {$b}" + rest);
  t.add("f64", doubles + "8" + sums + "{$a, $c, $b, $a}, {$b, $c}" + rest);
  t.add("f64", doubles + "16" + sums + "{$a, $c, $b, $a, $c, $b, $b, $a}, {$b, $c, $a, $c}" + rest);
}
// clang-format on

}  // namespace

const std::vector<Case>& all_cases() {
  static const std::vector<Case> cases = [] {
    Table table;
    for (const auto add : {add_integers, add_bits, add_floats, add_comparisons, add_conversions,
                           add_memory, add_warp_calls, add_matrices, add_hopper})
      add(table);
    // PTX joins a pair of results with the bar that the patterns use for choices.
    for (Case& instruction : table.cases) boost::replace_all(instruction.text, "\\", "|");
    return table.cases;
  }();
  return cases;
}

}  // namespace instructions
