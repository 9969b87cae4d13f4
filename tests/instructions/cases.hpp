// The instructions that are compared with a real card, and the operands that they get.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace instructions {

inline constexpr int threads = 1024;
inline constexpr int words_per_thread = 8;

// Each thread has eight words of each. A scalar is in the first one or two.
using Words = std::vector<std::uint32_t>;
using Operands = std::array<Words, 3>;

// The error that PTX allows an approximate instruction.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
  double domain = 0;  // where it holds only for operands up to this size
};

// In the text, $a, $b and $c are operands of the case's type, and $d and $e are results. %p is a
// random predicate, %q and %r are results, and %n and %m are mostly small counts. For matrices, $A4
// is a list of four of a thread's words, and so are $B4, $C4 and $D4.
struct Case {
  std::string text;
  std::string type;         // such as "f32"
  std::string result_type;  // of $d and $e, and for matrices of $C
  Tolerance tolerance = {};
  int architecture = 89;  // the oldest that it is run on

  bool is_approximate() const { return tolerance.relative + tolerance.absolute > 0; }
  bool is_matrix() const { return text.find("mma.") != std::string::npos; }
};

const std::vector<Case>& all_cases();

Operands operands_of(const Case& instruction);

// A module with one kernel: run(a, b, c, results).
std::string ptx_of(const Case& instruction);

int bits_of(const std::string& type);

}  // namespace instructions
