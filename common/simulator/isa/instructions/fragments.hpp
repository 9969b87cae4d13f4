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

// One element of every lane. In A and in an accumulator they are in the order of their seats, which
// are the lanes of the fixed layout: four for each row of a tile. B's order is made for the
// product: for each of a row's four seats in turn, the even rows and then the odd ones.
struct alignas(64) Plane {
  PerLane<double> values;
};
using Planes = std::array<Plane, 128>;  // single bits need the most

// Makes a plane of each element that 32 registers hold.
void widen_cells(Type type, int bits, const u32* cells, Plane* planes);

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
  const PerLane<Place>& places(int element) const { return places_[element]; }

  void gather(const Warp& warp, Planes& planes) const;
  void scatter(Warp& warp, Lanes lanes, const Planes& planes) const;  // for an accumulator

  // A lane's elements, packed as in its registers. Some fragments hold them more than once.
  using Packed = std::array<std::byte, 64>;
  PerLane<Packed> read(const Warp& warp) const;
  void write(Warp& warp, Lanes lanes, const PerLane<Packed>& values) const;

 private:
  Place place_of_seat(int seat, int element) const;
  template <typename Cell>
  const Cell* in_order_of_plane(const Warp& warp, Row row, PerLane<Cell>& room) const;
  template <typename Cell>
  void set_from_order_of_plane(Warp& warp, Lanes lanes, Row row, const PerLane<Cell>& cells) const;

  Role role_;
  Type type_;
  int rows_;
  int columns_;
  int bits_;
  int run_;
  std::vector<PerLane<Place>> places_;  // by element
  PerLane<u8> lanes_ = {};              // for each index in a plane
  bool is_reordered_;
  std::vector<Row> registers_;
};

}  // namespace sim
