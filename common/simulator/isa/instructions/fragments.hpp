// How a matrix is spread over the registers of a warp, for the tensor cores.
//
// The matrix is cut into tiles of 8 rows. Four neighbouring lanes share a row of a tile, each with
// a run of neighbouring elements. PTX fixes this layout for mma.
//
// It leaves the layout open for wmma, and cards differ. There the lanes are rotated, by a different
// amount for each role, so that code which relies on any card's layout gets a wrong answer.
#pragma once

#include "common/simulator/isa/instructions/rounding.hpp"

namespace sim {

struct MatrixShape {
  int m = 0;
  int n = 0;
  int k = 0;

  // Takes a modifier such as .m16n8k16.
  explicit MatrixShape(Decoder& decoder);
};

class Fragment {
 public:
  // B is held transposed, as n by k, so that A and B look alike.
  enum class Role { a, b, accumulator };
  enum class Layout { fixed, opaque };
  struct Place {
    int row;
    int column;
  };

  Fragment(Decoder& decoder, std::size_t operand, Role role, Type type, const MatrixShape& shape,
           Layout layout);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  int bits() const { return bits_; }
  int run() const { return run_; }
  int elements() const { return rows_ * columns_ / warp_size; }  // of each lane
  Place place(int lane, int element) const { return places_[lane * elements() + element]; }

  // The whole matrix, row by row. B is k by n here.
  std::vector<double> gather(const Warp& warp) const;
  void scatter(Warp& warp, Lanes lanes, const std::vector<double>& matrix) const;

  // A lane's elements, packed as in its registers. Some fragments hold them more than once.
  using Packed = std::array<std::byte, 64>;
  PerLane<Packed> read(const Warp& warp) const;
  void write(Warp& warp, Lanes lanes, const PerLane<Packed>& values) const;

 private:
  Place place_of_seat(int seat, int element) const;
  double decode(u64 encoded) const;
  u64 encode(double value) const;

  Role role_;
  Type type_;
  int rows_;
  int columns_;
  int bits_;
  int run_;
  std::vector<Place> places_;  // of each lane's elements in turn
  std::vector<int> indices_;   // the same, in what gather() returns
  std::vector<Row> registers_;
};

}  // namespace sim
