// What a texture object or a surface object stands for.
#pragma once

#include <texture_types.h>

#include <array>

#include "common/simulator/include/region.hpp"

namespace sim {

// Texels in device memory: an array, or plain memory with or without a pitch.
struct Image {
  Address start = 0;
  cudaChannelFormatDesc format = {};
  std::array<std::size_t, 3> sides = {1, 1, 1};  // the last counts layers and a cube's faces too
  std::size_t pitch = 0;

  std::uint32_t texel_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  Address row(std::size_t y, std::size_t z) const { return start + (z * sides[1] + y) * pitch; }
};

struct Texture {
  Image image;
  cudaTextureDesc sampling = {};
  bool is_destroyed = false;
};

}  // namespace sim
