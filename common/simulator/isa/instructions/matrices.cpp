// The tensor cores' instructions: wmma, mma, ldmatrix, stmatrix and movmatrix.
#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/products.hpp"

namespace sim {
namespace {

using Layout = Fragment::Layout;
using Role = Fragment::Role;

void announce(Warp& warp, u64 multiply_adds, std::optional<MatrixCall::Placement> placement = {}) {
  warp.context().observers.tell<&Observer::on_matrix_call>(
      MatrixCall{warp.actor(), warp.alive(), multiply_adds, placement});
}

void begin(Decoder& decoder) {
  decoder.expect_any({"sync"});
  decoder.accept("aligned");
  gather_warp(decoder);
}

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
  const MatrixProduct product{{decoder, 0, Role::accumulator, types[0], shape, layout},
                              {decoder, 1, Role::a, types[1], shape, layout},
                              {decoder, 2, Role::b, types[2], shape, layout},
                              {decoder, 3, Role::accumulator, types[3], shape, layout},
                              saturates && types[0] == Type::s32,
                              counts_differences};
  if (product.a.bits() != product.b.bits() || product.d.bits() < 16) decoder.refuse();
  with_rounding(decoder, rounding_of(decoder), [&] {
    decoder.emit([product](Warp& warp, Lanes lanes) {
      announce(warp, product.multiply_adds());
      warp.context().progress.work += product.multiply_adds() / multiply_adds_in_unit_of_work;
      product.compute(warp, lanes);
    });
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
    const int step = rows_are_contiguous ? fragment.run() : 1;
    const AccessKind kind{.reads = !is_store, .writes = is_store, .is_fragment = true};
    WarpAccess access(warp, kind, step * fragment.bits() / 8);
    announce(warp, 0,
             MatrixCall::Placement{lanes, starts.data(), strides.data(), fragment.bits(),
                                   rows_are_contiguous ? fragment.columns() : fragment.rows(),
                                   access.find(starts[first_of(lanes)])});

    auto values = is_store ? fragment.read(warp) : PerLane<Fragment::Packed>{};
    for (int element = 0; element < fragment.elements(); element += step) {
      for (int lane = 0; lane < warp_size; ++lane) {
        const auto [row, column] = fragment.places(element)[lane];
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
  // A store is no barrier: CUDA does not say when the other lanes see what it has written.
  if (!is_store) gather_warp(decoder);
}

// 16-bit values, row by row. A register holds such a matrix in just this way.
using Matrix8 = std::array<std::array<u16, 8>, 8>;

Matrix8 transpose_of(const Matrix8& matrix) {
  Matrix8 transposed;
#pragma GCC unroll 64
  for (int i = 0; i < 64; ++i) transposed[i / 8][i % 8] = matrix[i % 8][i / 8];
  return transposed;
}

void set_matrix(Warp& warp, Lanes lanes, Register<u32> target, const Matrix8& matrix,
                bool transposes) {
  Matrix8 transposed;
  if (transposes) transposed = transpose_of(matrix);
  blend(warp.registers.at<u32>(target),
        reinterpret_cast<const u32*>(transposes ? &transposed : &matrix), lanes);
}

// Takes the modifiers that ldmatrix and stmatrix share. `operand` has a register for each matrix.
void begin_matrices(Decoder& decoder, std::size_t operand) {
  begin(decoder);
  decoder.expect_any({"m8n8"});
  decoder.expect_any({"x1", "x2", "x4"});
  decoder.expect_any({"b16"});
  if (decoder.parts(operand).size() > 4) decoder.refuse();
}

void load_matrices(Decoder& decoder) {
  begin_matrices(decoder, 0);
  std::vector<Register<u32>> targets;
  for (const ptx::Operand& target : decoder.parts(0))
    targets.push_back(decoder.target<u32>(target));
  decoder.emit(
      [targets, transposes = decoder.accept("trans"),
       address = AddressOperand(decoder, 1, state_space_of(decoder))](Warp& warp, Lanes lanes) {
        alignas(64) std::array<Matrix8, 4> loaded;
        if (lanes != all_lanes) loaded = {};
        constexpr u32 row_size = sizeof loaded[0][0];
        WarpAccess access(warp, reading, row_size);
        address.evaluate(warp, access.addresses);
        for (std::size_t i = 0; i < targets.size(); ++i) {
          access.load(lanes & Lanes{0xff} << 8 * i, loaded.data(), row_size);
          set_matrix(warp, lanes, targets[i], loaded[i], transposes);
        }
      });
  gather_warp(decoder);
}

void store_matrices(Decoder& decoder) {
  begin_matrices(decoder, 1);
  std::vector<Register<u32>> sources;
  for (const ptx::Operand& source : decoder.parts(1))
    sources.push_back(decoder.source<u32>(source));
  decoder.emit(
      [sources, transposes = decoder.accept("trans"),
       address = AddressOperand(decoder, 0, state_space_of(decoder))](Warp& warp, Lanes lanes) {
        std::array<Matrix8, 4> stored;
        WarpAccess access(warp, writing, sizeof stored[0][0]);
        address.evaluate(warp, access.addresses);
        for (std::size_t i = 0; i < sources.size(); ++i) {
          const Matrix8& held = *warp.registers.at<Matrix8>(sources[i]);
          stored[i] = transposes ? transpose_of(held) : held;
          access.store(lanes & Lanes{0xff} << 8 * i, stored.data(), sizeof stored[0][0]);
        }
      });
}

void transpose(Decoder& decoder) {
  begin(decoder);
  for (const char* modifier : {"m8n8", "trans", "b16"}) decoder.expect_any({modifier});
  decoder.emit(
      [source = decoder.source<u32>(1), target = decoder.target<u32>(0)](Warp& warp, Lanes lanes) {
        set_matrix(warp, lanes, target, *warp.registers.at<Matrix8>(source), true);
      });
}

}  // namespace

Family matrices() {
  return {{"wmma", wmma},
          {"mma", multiply_matrices<Layout::fixed>},
          {"ldmatrix", load_matrices},
          {"stmatrix", store_matrices},
          {"movmatrix", transpose}};
}

}  // namespace sim
