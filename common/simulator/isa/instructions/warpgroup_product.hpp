// A warp's part of a wgmma: 16 rows of D = A × B + D. Whatever the type, k spans 32 bytes.
//
// It is worked out as it starts, as a MatrixProduct is. The checks see to it that a right program
// cannot tell.
#pragma once

#include "common/simulator/isa/instructions/fragments.hpp"

namespace sim {

class WarpgroupProduct {
 public:
  explicit WarpgroupProduct(Decoder& decoder);

  void operator()(Warp& warp, Lanes lanes) const;

  static constexpr int rows = 16;
  static constexpr int most_columns = 256;
  static constexpr int words_along_k = 8;
  // A or B, by the word along k, and then by m or n.
  using Words = std::array<std::array<u32, most_columns>, words_along_k>;

 private:
  struct Factor {
    Type type = Type::f16;
    std::vector<Register<u32>> registers = {};  // or else a descriptor
    Register<u64> descriptor = {};
    bool is_transposed = false;
  };

  static void read(Warp& warp, const Factor& factor, int first, int count, Words& words);
  void add(Warp& warp, const Words& a, const Words& b, bool accumulates) const;

  int columns_ = 0;
  Type type_;
  std::vector<Register<u32>> sums_;
  Factor a_;
  Factor b_;
  Register<bool> accumulates_;
  bool negates_ = false;
  bool saturates_;
};

}  // namespace sim
