// What heat must compute. The sides of a shape are the width, the height and the number of steps.
#pragma once

#include "chapters/ch06/contract.hpp"
#include "tests/ch06/stencils.hpp"

namespace ch06 {

struct Plate {
  std::size_t width;
  std::size_t height;
  std::size_t steps;

  static Plate of(const grading::Shape& shape) {
    return {shape.sides[0], shape.sides[1], shape.sides[2]};
  }

  std::size_t cells() const { return width * height; }
  double tolerance() const { return 0x1p-20 * largest_value * static_cast<double>(steps); }

  std::string text() const {
    return fmt::format("width = {}, height = {} and steps = {}", width, height, steps);
  }

  // Random values even out within a few steps, and then one step more or less would not show. A hot
  // chessboard cools slowly, and its squares change places in every step.
  std::vector<float> start(grading::Random& random) const {
    std::vector<float> values = values_for(random, cells());
    for (std::size_t i = 0; i < cells() && steps > 4; ++i) {
      const bool is_hot = !is_edge(i) && (i / width + i % width) % 2 == 0;
      values[i] = values[i] / 8 + (is_hot ? 80.0F : 0.0F);
    }
    return values;
  }

  void call(float* plate, float* spare, cudaStream_t stream) const {
    workbook::heat(plate, spare, static_cast<int>(width), static_cast<int>(height),
                   static_cast<int>(steps), stream);
  }

  bool is_edge(std::size_t i) const {
    return i < width || i >= cells() - width || i % width == 0 || i % width == width - 1;
  }

  // The whole plate, `count` steps later.
  std::vector<float> after(std::vector<float> from, std::size_t count) const {
    std::vector<float> to = from;
    for (std::size_t step = 0; step < count; ++step) {
      for (std::size_t y = 1; y + 1 < height; ++y) {
        for (std::size_t i = y * width + 1; i + 1 < (y + 1) * width; ++i)
          to[i] = (from[i - width] + from[i + width] + from[i - 1] + from[i + 1]) / 4;
      }
      std::swap(from, to);
    }
    return from;
  }

  // One cell, `count` steps later. Each step makes this four times the work.
  float cell_after(const grading::Periodic<float>& start, std::size_t i, std::size_t count) const {
    if (count == 0 || is_edge(i)) return start[i];
    float sum = 0;
    for (const std::size_t j : {i - width, i + width, i - 1, i + 1})
      sum += cell_after(start, j, count - 1);
    return sum / 4;
  }
};

}  // namespace ch06
