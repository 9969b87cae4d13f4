// The video instructions, on whole words or on their halves or bytes, as in __vadd4. Those that
// select parts of an operand, as in %r1.b0, are left out.
#include <algorithm>

#include "common/simulator/isa/instructions/carry.hpp"
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

using Operation = s64 (*)(s64, s64);

Operation operation_of(Decoder& decoder, std::string_view name) {
  static const auto& operations = *new std::map<std::string_view, Operation>{
      {"vadd", [](s64 a, s64 b) { return a + b; }},
      {"vsub", [](s64 a, s64 b) { return a - b; }},
      {"vavrg", [](s64 a, s64 b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }},
      {"vabsdiff", [](s64 a, s64 b) { return std::abs(a - b); }},
      {"vmin", [](s64 a, s64 b) { return std::min(a, b); }},
      {"vmax", [](s64 a, s64 b) { return std::max(a, b); }},
      {"eq", [](s64 a, s64 b) -> s64 { return a == b; }},
      {"ne", [](s64 a, s64 b) -> s64 { return a != b; }},
      {"lt", [](s64 a, s64 b) -> s64 { return a < b; }},
      {"le", [](s64 a, s64 b) -> s64 { return a <= b; }},
      {"gt", [](s64 a, s64 b) -> s64 { return a > b; }},
      {"ge", [](s64 a, s64 b) -> s64 { return a >= b; }}};
  return operations.at(name == "vset" ? decoder.expect_any({"eq", "ne", "lt", "le", "gt", "ge"})
                                      : name);
}

void video(Decoder& decoder) {
  std::string_view name = decoder.name();
  const int count = name.ends_with('4') ? 4 : name.ends_with('2') ? 2 : 1;
  if (count > 1) name.remove_suffix(1);
  const int bits = 32 / count;
  const Operation operation = operation_of(decoder, name);
  const bool is_signed = name != "vset" && ptx::is_signed(decoder.type());
  const bool a_is_signed = ptx::is_signed(decoder.type());
  const bool b_is_signed = ptx::is_signed(decoder.type());
  const bool saturates = decoder.accept("sat");
  const bool accumulates = decoder.accept("add");
  const s64 mask = (s64{1} << bits) - 1;
  const s64 lowest = is_signed ? -(mask / 2) - 1 : 0;
  const auto function = [=](u32 a, u32 b, u32 sum) {
    u32 merged = 0;
    for (int i = 0; i < count; ++i) {
      s64 part = operation(field(a, i, bits, a_is_signed), field(b, i, bits, b_is_signed));
      // A card lets a whole unsigned word wrap round at the top, whatever PTX says.
      if (saturates)
        part = std::clamp(part, lowest, count == 1 && !is_signed ? INT64_MAX : lowest + mask);
      sum += part;
      merged |= (part & mask) << i * bits;
    }
    return accumulates ? sum : merged;
  };
  compute_each(decoder, decoder.target<u32>(0), function, decoder.source<u32>(1),
               decoder.source<u32>(2),
               accumulates ? decoder.source<u32>(3) : decoder.constant<u32>(0));
}

}  // namespace

Family video_instructions() {
  Family family;
  for (const char* name :
       {"vadd",   "vadd2",    "vadd4",     "vsub",      "vsub2", "vsub4", "vavrg2",
        "vavrg4", "vabsdiff", "vabsdiff2", "vabsdiff4", "vmin",  "vmin2", "vmin4",
        "vmax",   "vmax2",    "vmax4",     "vset",      "vset2", "vset4"}) {
    family[name] = video;
  }
  return family;
}

}  // namespace sim
