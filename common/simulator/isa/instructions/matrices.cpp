// The tensor cores' instructions: wmma, mma, ldmatrix and movmatrix.
#include <algorithm>

#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/fragments.hpp"

namespace sim {
namespace {

using Layout = Fragment::Layout;
using Role = Fragment::Role;

constexpr int multiply_adds_in_unit_of_work = 16;

void announce(Warp& warp, u64 multiply_adds, std::optional<MatrixCall::Placement> placement = {}) {
  warp.context().observers.tell<&Observer::on_matrix_call>(
      MatrixCall{warp.actor(), warp.alive(), multiply_adds, placement});
}

void gather_warp(Decoder& decoder) {
  decoder.emit([all = Collective{WarpCall::Kind::matrix, decoder.constant<u32>(all_lanes)}](
                   Warp& warp, Lanes lanes) { warp.meet(all, lanes); });
}

void begin(Decoder& decoder) {
  decoder.expect_any({"sync"});
  decoder.accept("aligned");
  gather_warp(decoder);
}

// A card keeps fewer bits of each sum than this, and PTX does not say how many.
struct Multiply {
  Fragment d, a, b, c;
  bool saturates;
  bool counts_differences;  // of single bits

  // Every width is a multiple of this. A loop of a constant length becomes vector instructions.
  static constexpr int least_width = 8;

  void add_products(double x, const double* __restrict y, double* __restrict sums) const {
    if (counts_differences) {
      for (int i = 0; i < least_width; ++i) sums[i] += std::abs(x - y[i]);
    } else {
      for (int i = 0; i < least_width; ++i) sums[i] = std::fma(x, y[i], sums[i]);
    }
  }

  void operator()(Warp& warp, Lanes lanes) const {
    const std::vector<double> left = a.gather(warp);
    const std::vector<double> right = b.gather(warp);
    std::vector<double> sums = c.gather(warp);
    const int depth = a.columns();
    const int width = b.rows();
    const u64 multiply_adds = sums.size() * depth;
    announce(warp, multiply_adds);
    warp.context().progress.work += multiply_adds / multiply_adds_in_unit_of_work;
    for (int k = 0; k < depth; ++k) {
      for (int row = 0; row < a.rows(); ++row) {
        for (int column = 0; column < width; column += least_width) {
          add_products(left[row * depth + k], &right[k * width + column],
                       &sums[row * width + column]);
        }
      }
    }
    if (saturates) {
      for (double& sum : sums) sum = std::clamp<double>(sum, INT32_MIN, INT32_MAX);
    }
    d.scatter(warp, lanes, sums);
  }
};

template <Layout layout>
void multiply_matrices(Decoder& decoder) {
  begin(decoder);
  const MatrixShape shape(decoder);
  decoder.expect_any({"row", "col"});
  decoder.expect_any({"row", "col"});
  decoder.accept("popc");
  const bool counts_differences = decoder.accept_any({"xor", "and"}) == "xor";
  const bool saturates = decoder.accept("satfinite");
  std::vector<Type> types;
  while (decoder.next_type()) types.push_back(decoder.type());
  if (types.size() == 2) types = {types[0], Type::f16, Type::f16, types[1]};
  if (types.size() != 4) decoder.refuse();
  with_rounding(decoder, rounding_of(decoder), [&] {
    decoder.emit_vectorised(Multiply{{decoder, 0, Role::accumulator, types[0], shape, layout},
                                     {decoder, 1, Role::a, types[1], shape, layout},
                                     {decoder, 2, Role::b, types[2], shape, layout},
                                     {decoder, 3, Role::accumulator, types[3], shape, layout},
                                     saturates && types[0] == Type::s32,
                                     counts_differences});
  });
}

struct MoveFragment {
  Fragment fragment;
  AddressOperand address;
  Register<u32> stride;
  bool rows_are_contiguous;
  bool is_store;

  void operator()(Warp& warp, Lanes lanes) const {
    PerLane<Address> starts;
    address.evaluate(warp, starts);
    PerLane<u32> strides;
    for (int lane = 0; lane < warp_size; ++lane) strides[lane] = warp.registers[stride][lane];
    announce(warp, 0,
             MatrixCall::Placement{lanes, starts.data(), strides.data(), fragment.bits(),
                                   rows_are_contiguous ? fragment.columns() : fragment.rows()});

    auto values = is_store ? fragment.read(warp) : PerLane<Fragment::Packed>{};
    const int step = rows_are_contiguous ? fragment.run() : 1;
    const AccessKind kind{.reads = !is_store, .writes = is_store, .is_fragment = true};
    WarpAccess access(warp, kind, step * fragment.bits() / 8);
    for (int element = 0; element < fragment.elements(); element += step) {
      for (const int lane : EachLane{lanes}) {
        const auto [row, column] = fragment.place(lane, element);
        const u64 pitch = strides[lane];
        const u64 index = rows_are_contiguous ? row * pitch + column : column * pitch + row;
        access.addresses[lane] = starts[lane] + index * fragment.bits() / 8;
      }
      std::byte* first = &values[0][element * fragment.bits() / 8];
      is_store ? access.store(lanes, first, sizeof values[0])
               : access.load(lanes, first, sizeof values[0]);
    }
    if (!is_store) fragment.write(warp, lanes, values);
  }
};

void wmma(Decoder& decoder) {
  const std::string_view action = decoder.expect_any({"load", "store", "mma"});
  if (action == "mma") return multiply_matrices<Layout::opaque>(decoder);
  begin(decoder);
  const bool is_store = action == "store";
  const std::string_view name = decoder.expect_any({"a", "b", "c", "d"});
  const Role role = name == "a" ? Role::a : name == "b" ? Role::b : Role::accumulator;
  const bool rows_are_contiguous =
      (decoder.expect_any({"row", "col"}) == "row") != (role == Role::b);
  const MatrixShape shape(decoder);
  const Fragment fragment(decoder, is_store ? 1 : 0, role, decoder.type(), shape, Layout::opaque);
  if (fragment.bits() < 8 && !rows_are_contiguous) decoder.refuse();
  const Register<u32> stride =
      decoder.operand_count() > 2
          ? decoder.source<u32>(2)
          : decoder.constant<u32>(rows_are_contiguous ? fragment.columns() : fragment.rows());
  decoder.emit(MoveFragment{fragment,
                            {decoder, is_store ? 0U : 1U, state_space_of(decoder)},
                            stride,
                            rows_are_contiguous,
                            is_store});
  gather_warp(decoder);
}

// An 8 by 8 matrix of 16-bit values, whose row r is `rows[r]`.
using Rows8 = std::span<const std::array<u16, 8>>;

u32 pair_of(Rows8 rows, int lane, bool transposed) {
  const auto at = [&](int column) {
    return transposed ? rows[column][lane / 4] : rows[lane / 4][column];
  };
  return at(lane % 4 * 2) | u32{at(lane % 4 * 2 + 1)} << 16;
}

void load_matrices(Decoder& decoder) {
  begin(decoder);
  decoder.expect_any({"m8n8"});
  decoder.expect_any({"x1", "x2", "x4"});
  decoder.expect_any({"b16"});
  std::vector<Register<u32>> targets;
  for (const ptx::Operand& target : decoder.parts(0))
    targets.push_back(decoder.target<u32>(target));
  if (targets.size() > 4) decoder.refuse();
  decoder.emit(
      [targets, transposed = decoder.accept("trans"),
       address = AddressOperand(decoder, 1, state_space_of(decoder))](Warp& warp, Lanes lanes) {
        PerLane<std::array<u16, 8>> rows{};
        WarpAccess access(warp, reading, sizeof rows[0]);
        address.evaluate(warp, access.addresses);
        for (std::size_t i = 0; i < targets.size(); ++i) {
          access.load(lanes & Lanes{0xff} << 8 * i, rows.data(), sizeof rows[0]);
          warp.registers.set(targets[i], lanes, [&](int lane) {
            return pair_of(Rows8(rows).subspan(8 * i), lane, transposed);
          });
        }
      });
  gather_warp(decoder);
}

void transpose(Decoder& decoder) {
  begin(decoder);
  for (const char* modifier : {"m8n8", "trans", "b16"}) decoder.expect_any({modifier});
  decoder.emit(
      [source = decoder.source<u32>(1), target = decoder.target<u32>(0)](Warp& warp, Lanes lanes) {
        const auto rows = *warp.registers.at<std::array<std::array<u16, 8>, 8>>(source);
        warp.registers.set(target, lanes, [&](int lane) { return pair_of(rows, lane, true); });
      });
}

}  // namespace

Family matrices() {
  return {{"wmma", wmma},
          {"mma", multiply_matrices<Layout::fixed>},
          {"ldmatrix", load_matrices},
          {"movmatrix", transpose}};
}

}  // namespace sim
