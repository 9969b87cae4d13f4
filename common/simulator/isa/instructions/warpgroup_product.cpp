#include "common/simulator/isa/instructions/warpgroup_product.hpp"

#include <fmt/format.h>

#include "common/simulator/include/tensor_map.hpp"
#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/aligned_sums.hpp"
#include "common/simulator/isa/instructions/products.hpp"
#include "common/simulator/isa/instructions/sixteen_bits.hpp"

namespace sim {
namespace {

using Words = WarpgroupProduct::Words;

constexpr int rows = WarpgroupProduct::rows;
static_assert(rows == AlignedSums::rows);
constexpr int most_k = 32;

// A tile is made of groups of 8 rows. A row has as many bytes as the swizzle says.
struct Descriptor {
  explicit Descriptor(u64 bits)
      : start(addresses::shared + field(bits, 0)),
        leading(field(bits, 16)),
        stride(field(bits, 32)),
        swizzle(bits >> 62 == 0 ? bulk_pack_bytes : 256 >> (bits >> 62)),
        base_offset((bits >> 49 & 7) * 128) {}

  static u32 field(u64 bits, int shift) { return (bits >> shift & 0x3fff) * bulk_pack_bytes; }

  // Where k runs along the rows. A row has two packs.
  Address pack_of_row(u32 row, u32 pack) const {
    const u32 along = swizzle == bulk_pack_bytes ? leading : bulk_pack_bytes;
    return at(row / 8 * stride + row % 8 * swizzle + pack * along);
  }

  // Where m or n does, and a pack has 8 of them.
  Address pack_of_transposed(u32 k, u32 pack) const {
    if (swizzle == bulk_pack_bytes) return at(pack * stride + k % 8 * swizzle + k / 8 * leading);
    const u32 in_row = swizzle / bulk_pack_bytes;
    return at(pack % in_row * bulk_pack_bytes + pack / in_row * leading + k % 8 * swizzle +
              k / 8 * stride);
  }

  Address at(u32 offset) const {
    return swizzled(start + offset - base_offset, swizzle) + base_offset;
  }

  Address start;
  u32 leading;
  u32 stride;
  u32 swizzle;
  u32 base_offset;  // the bytes by which the pattern starts after an aligned address
};

// As many rows as the sums have, from the columns that a plane holds. Integers are exact in
// doubles.
SIM_VECTORISED void add_integer_products(const Plane* __restrict a, const Plane* __restrict b,
                                         int depth, Plane* __restrict sums) {
  for (int row = 0; row < rows; ++row) {
    Quad own[8];
    std::memcpy(own, &sums[row], sizeof own);
    for (int k = 0; k < depth; ++k) {
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i)
        own[i] += a[k].values[row] * reinterpret_cast<const Quad*>(&b[k])[i];
    }
    std::memcpy(&sums[row], own, sizeof own);
  }
}

// A plane for each k, with 32 values of m or n.
void widen(Type type, const Words& words, int first, Plane* planes) {
  const int bits = ptx::bits_of(type);
  for (const auto& word : words)
    widen_cells(type, bits, &word[first], std::exchange(planes, planes + 32 / bits));
}

// Calls visit(element, sum) for 32 columns from `first` on. The sums lie as those of mma do.
template <typename Element, typename Visit>
void for_each_sum(const Warp& warp, std::span<const Register<u32>> registers, int first,
                  Plane* sums, Visit visit) {
  constexpr int in_register = sizeof(u32) / sizeof(Element);
  const int end =
      std::min<int>(first + warp_size, static_cast<int>(registers.size()) * in_register * 2);
  for (int index = first / 2; index < end / 2; ++index) {
    Element* elements =
        warp.registers.at<Element>(registers[index / in_register]) + index % in_register;
    Plane* top = sums + index / 2 % 2 * 8;
    const int left = index / 4 * 8 + index % 2 - first;
    for (int lane = 0; lane < warp_size; ++lane)
      visit(elements[lane * in_register], top[lane / 4].values[left + lane % 4 * 2]);
  }
}

}  // namespace

WarpgroupProduct::WarpgroupProduct(Decoder& decoder)
    : type_(decoder.type()), saturates_(decoder.accept("satfinite")) {
  a_.type = decoder.type();
  b_.type = decoder.type();
  const int bits = ptx::bits_of(a_.type);
  for (const ptx::Operand& sum : decoder.parts(0)) sums_.push_back(decoder.target<u32>(sum));
  columns_ = static_cast<int>(sums_.size()) * (type_ == Type::f16 ? 4 : 2);
  if (bits < 8 || columns_ > most_columns ||
      !decoder.accept(fmt::format("m64n{}k{}", columns_, 256 / bits)))
    decoder.refuse();

  if (decoder.parts(1).size() == 4) {
    for (const ptx::Operand& part : decoder.parts(1))
      a_.registers.push_back(decoder.source<u32>(part));
  } else {
    a_.descriptor = decoder.source<u64>(1);
  }
  b_.descriptor = decoder.source<u64>(2);
  accumulates_ = decoder.source<bool>(3);
  if (ptx::is_floating(type_)) negates_ = decoder.literal(4) != decoder.literal(5);
  if (bits != 16) return;
  a_.is_transposed = a_.registers.empty() && decoder.literal(6) != 0;
  b_.is_transposed = decoder.literal(decoder.operand_count() - 1) != 0;
}

// Rows `first` and on, of the factor as m or n by k.
void WarpgroupProduct::read(Warp& warp, const Factor& factor, int first, int count, Words& words) {
  for (std::size_t i = 0; i < factor.registers.size(); ++i) {
    for (int lane = 0; lane < warp_size; ++lane)
      words[i / 2 * 4 + lane % 4][i % 2 * 8 + lane / 4] = warp.registers[factor.registers[i]][lane];
  }
  if (!factor.registers.empty()) return;

  const Descriptor tile(warp.registers[factor.descriptor][0]);
  AsyncWork work = warp.async.products.back().work;
  work.swizzle = static_cast<int>(tile.swizzle);
  work.into_pattern =
      static_cast<int>((tile.start - tile.base_offset) % (8 * tile.swizzle) / 128 * 128);
  WarpAccess access(warp, reading, bulk_pack_bytes, work);
  // Each access takes 16 rows, or the last 8.
  for (int top = 0; top < count; top += 16) {
    const Lanes lanes = top + 8 < count ? all_lanes : 0xffff;
    for (int i = 0; i < warp_size; ++i) {
      access.addresses[i] = factor.is_transposed
                                ? tile.pack_of_transposed(i % 16, (first + top) / 8 + i / 16)
                                : tile.pack_of_row(first + top + i / 2, i % 2);
    }
    PerLane<std::array<u32, 4>> packs;
    access.load(lanes, packs.data(), sizeof packs[0]);
    for (const int i : EachLane{lanes}) {
      if (!factor.is_transposed) {
        for (int word = 0; word < 4; ++word) words[i % 2 * 4 + word][top + i / 2] = packs[i][word];
        continue;
      }
      u16* along = reinterpret_cast<u16*>(&words[i % 16 / 2][top + i / 16 * 8]) + i % 2;
      for (std::size_t j = 0; j < 8; ++j) along[2 * j] = packs[i][j / 2] >> j % 2 * 16;
    }
  }
}

void WarpgroupProduct::add(Warp& warp, const Words& a, const Words& b, bool accumulates) const {
  const int depth = 256 / ptx::bits_of(a_.type);
  std::array<Plane, most_k> left;
  widen(a_.type, a, 0, left.data());
  for (int k = 0; negates_ && k < depth; ++k) {
    for (double& value : left[k].values) value = -value;
  }
  for (int first = 0; first < columns_; first += warp_size) {
    std::array<Plane, most_k> right;
    widen(b_.type, b, first, right.data());
    std::array<Plane, rows> sums{};
    const auto update = [&]<typename T>(T, auto widened, auto narrowed) {
      if (accumulates)
        for_each_sum<T>(warp, sums_, first, sums.data(),
                        [&](T own, double& sum) { sum = widened(own); });
      if (ptx::is_floating(type_)) {
        AlignedSums{a_.type, b_.type, type_}.add(left.data(), right.data(), sums.data());
      } else {
        add_integer_products(left.data(), right.data(), depth, sums.data());
      }
      for_each_sum<T>(warp, sums_, first, sums.data(),
                      [&](T& own, double sum) { own = narrowed(sum); });
    };
    if (type_ == Type::f32) {
      update(float{}, std::identity(),
             [](double sum) { return canonical(static_cast<float>(sum)); });
    } else if (type_ == Type::f16) {
      update(u16{}, Half::widen, [](double sum) { return Half::narrow(float_for_narrowing(sum)); });
    } else {
      update(s32{}, std::identity(), [&](double sum) {
        return static_cast<s32>(
            static_cast<s64>(saturates_ ? std::clamp<double>(sum, INT32_MIN, INT32_MAX) : sum));
      });
    }
  }
}

void WarpgroupProduct::operator()(Warp& warp, Lanes /*lanes*/) const {
  Context& context = warp.context();
  const u64 multiply_adds = u64{rows} * columns_ * 256 / ptx::bits_of(a_.type);
  context.progress.work += multiply_adds / multiply_adds_in_unit_of_work;
  AsyncWork work{++context.async_work_started, AsyncWork::Kind::product, warp.actor()};
  work.by.sole_lane = 0;
  warp.async.products.push_back({work, warp.async.product_groups});
  context.observers.tell<&Observer::on_async_start>(work);
  context.observers.tell<&Observer::on_matrix_call>(
      MatrixCall{warp.actor(), warp.alive(), multiply_adds, {}, true});

  Words a{};
  Words b{};
  read(warp, a_, warp.index() % Block::warps_in_group * rows, rows, a);
  read(warp, b_, 0, columns_, b);
  add(warp, a, b, warp.registers[accumulates_][0]);
}

}  // namespace sim
