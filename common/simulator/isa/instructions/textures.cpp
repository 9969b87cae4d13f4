// tex, suld and sust. An image has one level of detail.
#include <algorithm>

#include "common/simulator/isa/instructions/addressing.hpp"
#include "common/simulator/isa/instructions/carry.hpp"
#include "common/simulator/isa/instructions/families.hpp"
#include "common/simulator/isa/instructions/rounding.hpp"

namespace sim {
namespace {

using Index = std::array<s64, 3>;
using Texel = std::array<u32, 4>;

// [object, {coordinates}]
struct Coordinates {
  Coordinates(Decoder& decoder, std::size_t index) {
    const std::string_view geometry =
        decoder.expect_any({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    is_cube = geometry.ends_with("cube");
    dimensions = is_cube ? 3 : geometry[geometry.size() - 2] - '0';
    const ptx::Operand& address = decoder.operand(index);
    if (address.kind != ptx::Operand::Kind::address || address.parts.size() != 2) decoder.refuse();
    object = decoder.source<u64>(address.parts[0]);
    const ptx::Operand& list = address.parts[1];
    std::span<const ptx::Operand> given =
        list.parts.empty() ? std::span(&list, 1) : std::span(list.parts);
    const bool is_layered = geometry.starts_with('a');
    if (given.size() < dimensions + (is_layered ? 1 : 0)) decoder.refuse();
    layer = is_layered ? decoder.source<u32>(given[0]) : decoder.constant<u32>(0);
    for (std::size_t i = 0; i < dimensions; ++i)
      values[i] = decoder.source<u32>(given[i + (is_layered ? 1 : 0)]);
  }

  const Texture& texture(Warp& warp, int lane) const {
    const std::deque<Texture>& all = warp.context().textures;
    const u64 number = warp.registers[object][lane] - 1;
    if (number >= all.size() || all[number].is_destroyed) warp.trap(lane, Problem::bad_texture);
    return all[number];
  }

  Register<u64> object;
  Register<u32> layer;
  std::array<Register<u32>, 3> values;
  std::size_t dimensions;
  bool is_cube;
};

// Floats if the texture is of floats or is read as normalised ones, and else integers. A texel
// outside the image is zero.
Texel fetch(Warp& warp, int lane, const Texture& texture, const Index& at) {
  const Image& image = texture.image;
  for (std::size_t i = 0; i < at.size(); ++i) {
    if (at[i] < 0 || std::cmp_greater_equal(at[i], image.sides[i])) return {};
  }
  Texel packed{};
  WarpAccess access(warp, reading, image.texel_bytes());
  access.addresses[lane] = image.row(at[1], at[2]) + at[0] * image.texel_bytes();
  access.load(lane_bit[lane], packed.data(), 0);

  const int bits = image.format.x;
  if (bits == 32) return packed;
  const bool is_signed = image.format.f == cudaChannelFormatKindSigned;
  const auto largest = static_cast<float>((1 << (is_signed ? bits - 1 : bits)) - 1);
  Texel texel{};
  for (int i = 0; i < 4; ++i) {
    const s64 channel = field(packed[i * bits / 32], i % (32 / bits), bits, is_signed);
    const float real = image.format.f == cudaChannelFormatKindFloat
                           ? static_cast<float>(half_format.widen(channel))
                           : std::max(static_cast<float>(channel) / largest, -1.0F);
    const bool is_real = image.format.f == cudaChannelFormatKindFloat ||
                         texture.sampling.readMode == cudaReadModeNormalizedFloat;
    texel[i] = is_real ? std::bit_cast<u32>(real) : channel;
  }
  return texel;
}

s64 addressed(const cudaTextureDesc& sampling, std::size_t axis, s64 index, s64 side) {
  const cudaTextureAddressMode mode = sampling.addressMode[axis];
  if (mode == cudaAddressModeBorder) return index;
  if (mode == cudaAddressModeClamp || sampling.normalizedCoords == 0)
    return std::clamp<s64>(index, 0, side - 1);
  const s64 period = mode == cudaAddressModeWrap ? side : 2 * side;
  const s64 within = (index % period + period) % period;
  return within < side ? within : period - 1 - within;
}

// `point` is in texels. A linear filter's weights have eight bits, as on a card.
Texel sample(Warp& warp, int lane, const Texture& texture, std::span<const double> point,
             s64 layer) {
  const bool is_linear = texture.sampling.filterMode == cudaFilterModeLinear;
  std::array<double, 4> sum{};
  for (u32 corner = 0; corner < 1U << point.size(); ++corner) {
    Index at{0, 0, layer};
    double weight = 1;
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      const double bounded = std::isnan(point[axis]) ? 0 : std::clamp(point[axis], -0x1p40, 0x1p40);
      const double place =
          is_linear ? std::floor((bounded - 0.5) * 256 + 0.5) / 256 : std::floor(bounded);
      const u32 step = corner >> axis & 1;
      weight *= step == 1 ? place - std::floor(place) : 1 - place + std::floor(place);
      at[axis] = addressed(texture.sampling, axis, static_cast<s64>(std::floor(place)) + step,
                           static_cast<s64>(texture.image.sides[axis]));
    }
    if (weight == 1) return fetch(warp, lane, texture, at);
    if (weight == 0) continue;
    const Texel texel = fetch(warp, lane, texture, at);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * std::bit_cast<float>(texel[i]);
  }
  Texel blended;
  std::ranges::transform(sum, blended.begin(), [](double channel) {
    return std::bit_cast<u32>(static_cast<float>(channel));
  });
  return blended;
}

// Turns a direction into a point of a face, from 0 to 1, and returns the face.
s64 project_on_cube(std::array<double, 3>& point) {
  const auto [x, y, z] = point;
  const int axis = std::abs(x) > std::abs(y) && std::abs(x) > std::abs(z) ? 0
                   : std::abs(y) > std::abs(z)                            ? 1
                                                                          : 2;
  const double major = point[axis];
  const double across = axis == 0 ? -z / major : axis == 1 ? x / std::abs(major) : x / major;
  const double down = axis == 1 ? z / major : -y / std::abs(major);
  point = {(across + 1) / 2, (down + 1) / 2};
  return 2 * axis + (major < 0 ? 1 : 0);
}

Texel look_up(Warp& warp, int lane, const Coordinates& coordinates, bool is_by_index) {
  const Texture& texture = coordinates.texture(warp, lane);
  const auto given = [&](std::size_t axis) {
    return warp.registers[coordinates.values[axis]][lane];
  };
  if (is_by_index) return fetch(warp, lane, texture, {static_cast<s32>(given(0)), 0, 0});
  std::array<double, 3> point{};
  for (std::size_t axis = 0; axis < coordinates.dimensions; ++axis)
    point[axis] = std::bit_cast<float>(given(axis));
  s64 layer = warp.registers[coordinates.layer][lane];
  if (coordinates.is_cube) layer = 6 * layer + project_on_cube(point);
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    if (texture.sampling.normalizedCoords != 0 || coordinates.is_cube)
      point[axis] *= static_cast<double>(texture.image.sides[axis]);
  }
  return sample(warp, lane, texture,
                std::span(point).first(coordinates.is_cube ? 2 : coordinates.dimensions),
                std::min(layer, static_cast<s64>(texture.image.sides[2]) - 1));
}

void texture(Decoder& decoder) {
  const Coordinates coordinates(decoder, 1);
  decoder.accept_any({"base", "level", "grad"});
  decoder.expect_any({"v4"});
  if (ptx::bits_of(decoder.type()) != 32 || decoder.parts(0).size() != 4) decoder.refuse();
  const bool is_by_index = decoder.type() == Type::s32;
  if (is_by_index && coordinates.dimensions != 1) decoder.refuse();
  std::array<Register<u32>, 4> targets;
  for (std::size_t i = 0; i < targets.size(); ++i)
    targets[i] = decoder.target<u32>(decoder.parts(0)[i]);
  decoder.emit([=](Warp& warp, Lanes lanes) {
    for (const int lane : EachLane{lanes}) {
      const Texel texel = look_up(warp, lane, coordinates, is_by_index);
      for (std::size_t i = 0; i < targets.size(); ++i)
        warp.registers.at<u32>(targets[i])[lane] = texel[i];
    }
  });
}

// A surface's first coordinate counts bytes. Returns 0 for a place that is to be left out.
Address place_in_surface(Warp& warp, int lane, const Coordinates& coordinates, u32 width,
                         std::string_view if_outside) {
  const Image& image = coordinates.texture(warp, lane).image;
  Index at{0, 0, warp.registers[coordinates.layer][lane]};
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    if (axis < coordinates.dimensions)
      at[axis] = static_cast<s32>(warp.registers[coordinates.values[axis]][lane]);
    const auto last = static_cast<s64>(axis == 0 ? image.sides[0] * image.texel_bytes() - width
                                                 : image.sides[axis] - 1);
    if (at[axis] >= 0 && at[axis] <= last) continue;
    if (if_outside == "trap") warp.trap(lane, Problem::outside_surface);
    if (if_outside == "zero") return 0;
    at[axis] = at[axis] < 0 ? 0 : last;
  }
  return image.row(at[1], at[2]) + at[0];
}

void surface(Decoder& decoder) {
  const bool is_store = decoder.name() == "sust";
  const Coordinates coordinates(decoder, is_store ? 0 : 1);
  decoder.expect_any({"b"});
  decoder.accept_any({"v2", "v4"});
  const std::size_t bytes = ptx::bits_of(decoder.type()) / 8;
  std::vector<Row> rows;
  for (const ptx::Operand& value : decoder.parts(is_store ? 1 : 0)) {
    with_cell(bytes == 8 ? Type::b64 : Type::b32, [&]<typename T>(T) {
      rows.push_back(is_store ? decoder.source<T>(value) : decoder.target<T>(value));
    });
  }
  const auto width = static_cast<u32>(bytes * rows.size());
  if (!std::has_single_bit(width) || width > sizeof(Texel)) decoder.refuse();
  decoder.emit(
      [=, if_outside = decoder.expect_any({"trap", "clamp", "zero"})](Warp& warp, Lanes lanes) {
        const std::size_t cell_bytes = std::max<std::size_t>(bytes, 4);
        for (const int lane : EachLane{lanes}) {
          const auto cell = [&](std::size_t i) {
            return warp.registers.at<std::byte>(rows[i]) + lane * cell_bytes;
          };
          WarpAccess access(warp, is_store ? writing : reading, width);
          access.addresses[lane] = place_in_surface(warp, lane, coordinates, width, if_outside);
          const Lanes taking_part = access.addresses[lane] == 0 ? 0 : lane_bit[lane];
          std::array<std::byte, sizeof(Texel)> packed{};
          for (std::size_t i = 0; i < rows.size() && is_store; ++i)
            std::memcpy(&packed[i * bytes], cell(i), bytes);
          is_store ? access.store(taking_part, packed.data(), 0)
                   : access.load(taking_part, packed.data(), 0);
          for (std::size_t i = 0; i < rows.size() && !is_store; ++i)
            std::memcpy(std::memset(cell(i), 0, cell_bytes), &packed[i * bytes], bytes);
        }
      });
}

}  // namespace

Family textures() { return {{"tex", texture}, {"suld", surface}, {"sust", surface}}; }

}  // namespace sim
