// The kernel around one case.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "tests/instructions/cases.hpp"

namespace instructions {
namespace {

constexpr const char* frame = R"(.version 8.4
.target sm_{architecture}
.address_size 64
.visible .entry run(.param .u64 in0, .param .u64 in1, .param .u64 in2, .param .u64 out) .maxntid 1024 {{
  .shared .align 32 .b8 scratch[32768];
  .reg .b{operand} %a, %b, %c;
  .reg .b{result} %d, %e;
  .reg .b32 %n, %m, %shared, %offset, %flags, %A<8>, %B<8>, %C<8>, %D<8>;
  .reg .b64 %in<3>, %warp_in<3>, %global, %warp_out, %own, %warps;
  .reg .pred %p, %q, %r;
  mov.u32 %offset, %tid.x;
  mul.wide.u32 %own, %offset, 32;
  and.b64 %warps, %own, -1024;
  mov.u32 %shared, scratch;
  mad.lo.u32 %shared, %offset, 32, %shared;
  ld.param.u64 %global, [out];
  add.u64 %warp_out, %global, %warps;
  add.u64 %global, %global, %own;
{loads}
  mov.b32 %n, %A2;
  mov.b32 %m, %B2;
  setp.lt.s32 %p, %A3, 0;
  setp.ne.u32 %q, %n, %n;
  mov.pred %r, %q;
  mov.b{result} %d, 0;
  mov.b{result} %e, 0;
  {text};
{stores}
  ret;
}}
)";

constexpr const char* load = R"(  ld.param.u64 %in{0}, [in{0}];
  add.u64 %warp_in{0}, %in{0}, %warps;
  add.u64 %in{0}, %in{0}, %own;
  ld.global.b{3} %{1}, [%in{0}];
  ld.global.v4.b32 {{%{2}0, %{2}1, %{2}2, %{2}3}}, [%in{0}];
  ld.global.v4.b32 {{%{2}4, %{2}5, %{2}6, %{2}7}}, [%in{0}+16];
)";

constexpr const char* scalar_stores = R"(  st.global.v4.b32 [%global], {{0, 0, 0, 0}};
  st.global.b{0} [%global], %d;
  st.global.b{0} [%global+8], %e;
  selp.b32 %flags, 1, 0, %q;
  @%r or.b32 %flags, %flags, 2;
  st.global.b32 [%global+16], %flags;
)";

std::string list_of(char name, int count) {
  std::string list;
  for (int i = 0; i < count; ++i) list += fmt::format("{}%{}{}", i == 0 ? "" : ", ", name, i);
  return '{' + list + '}';
}

}  // namespace

std::string ptx_of(const Case& instruction) {
  const int operand = std::max(bits_of(instruction.type), 16);
  const int result = std::max(bits_of(instruction.result_type), 16);
  std::string text = instruction.text;
  std::string stores =
      text.starts_with("wmma") ? "" : fmt::format(fmt::runtime(scalar_stores), result);
  for (const int count : {1, 2, 4, 8}) {
    for (int i = 0; i < count && text.find(fmt::format("$D{}", count)) != std::string::npos; ++i) {
      stores += fmt::format("  st.global.b32 [%global+{}], %D{};\n", 4 * i, i);
    }
    for (const char name : {'A', 'B', 'C', 'D'})
      boost::replace_all(text, fmt::format("${}{}", name, count), list_of(name, count));
  }
  boost::replace_all(text, "$", "%");
  std::string loads;
  for (int i = 0; i < 3; ++i)
    loads += fmt::format(fmt::runtime(load), i, "abc"[i], "ABC"[i], operand);
  return fmt::format(fmt::runtime(frame), fmt::arg("operand", operand), fmt::arg("result", result),
                     fmt::arg("architecture", instruction.architecture), fmt::arg("loads", loads),
                     fmt::arg("text", text), fmt::arg("stores", stores));
}

}  // namespace instructions
