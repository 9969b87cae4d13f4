// What convolve must compute, and the mistakes that can be told from a wrong pixel.
#pragma once

#include <cmath>
#include <numeric>

#include "chapters/ch06/contract.hpp"
#include "tests/ch06/host_weights.hpp"
#include "tests/ch06/stencils.hpp"

namespace ch06 {

// The sides of a shape are the width, the height and the radius.
class Convolution : public grading::Problem<float> {
 public:
  using Shape = grading::Shape;

  static constexpr std::array inputs{"in"};
  static constexpr auto values = values_for;

  // Each name gives other weights.
  explicit Convolution(const char* name = "weights") {
    grading::Random random(grading::options().seed, name);
    for (float& weight : random_weights_) weight = static_cast<float>(random.signed_unit());
    std::iota(whole_weights_.begin(), whole_weights_.end(), 1.0F);
  }

  static std::string describe(const Shape& shape) {
    return fmt::format("width = {}, height = {} and radius = {}", shape.sides[0], shape.sides[1],
                       shape.sides[2]);
  }

  static std::size_t length(const Shape& shape, std::size_t /*array*/ = 0) {
    return shape.sides[0] * shape.sides[1];
  }

  static std::size_t side(const Shape& shape) { return 2 * shape.sides[2] + 1; }

  std::span<const float> weights(const Shape& shape) const {
    return std::span(length(shape) <= most_by_hand ? whole_weights_ : random_weights_)
        .first(side(shape) * side(shape));
  }

  double tolerance(const Shape& shape) const {
    double magnitudes = 0;
    for (const float weight : weights(shape)) magnitudes += std::abs(weight);
    return 0x1p-16 * largest_value * magnitudes;
  }

  void call(const auto& in, float* out, const Shape& shape, cudaStream_t stream) const {
    const std::span<float> lent = lend(weights(shape));
    workbook::convolve(in[0], out, static_cast<int>(shape.sides[0]),
                       static_cast<int>(shape.sides[1]), lent.data(),
                       static_cast<int>(shape.sides[2]), stream);
    if (!grading::options().as_graph) std::ranges::fill(lent, NAN);
  }

  float element(const auto& in, const Shape& shape, std::size_t i) const {
    const float* at = weights(shape).data();
    const std::size_t n = side(shape);
    return sum(in[0], shape, i, [=](std::size_t r, std::size_t c) { return at[r * n + c]; });
  }

  std::optional<grading::Finding> compare(const std::string& name, const std::vector<float>& actual,
                                          const auto& in, const Shape& shape) const {
    std::vector<float> expected(actual.size());
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = element(in, shape, i);
    return grading::compare(name, actual, expected, tolerance(shape));
  }

  std::string evidence(const auto& in, const Shape& shape, std::size_t i) const {
    std::string text = position(output, i, shape.sides[0]);
    if (length(shape) > most_by_hand || shape.sides[2] > 1) return text;
    return text + fmt::format(". The image holds {}, and the weights are {}",
                              fmt::join(in[0], ", "), fmt::join(weights(shape), ", "));
  }

  std::optional<grading::Finding> cause(const auto& in, const Shape& shape, std::size_t i,
                                        float actual) const {
    const std::size_t width = shape.sides[0];
    const std::size_t radius = shape.sides[2];
    const auto at = [&](std::size_t r, std::size_t c) {
      return weights(shape)[r * side(shape) + c];
    };
    const auto comes_from = [&](const auto& weight) {
      return grading::within(actual, sum(in[0], shape, i, weight), tolerance(shape));
    };
    const auto only_inside = [&](std::size_t r, std::size_t c) {
      // An index below 0 wraps round, and so is too large as well.
      return i / width + r - radius < shape.sides[1] && i % width + c - radius < width ? at(r, c)
                                                                                       : 0;
    };
    if (comes_from(only_inside)) {
      return {{own_topic::not_clamped,
               "Your value leaves out the neighbours that are outside the image. Clamp them"}};
    }
    if (comes_from([&](std::size_t r, std::size_t c) { return at(c, r); })) {
      return {{own_topic::weights_misread,
               "Your value is what the weights give with their rows and columns swapped"}};
    }
    if (comes_from([&](auto r, auto c) { return at(2 * radius - r, 2 * radius - c); })) {
      return {{own_topic::weights_misread, "Your value is what the weights give in reverse order"}};
    }
    const auto in_longest_rows = [&](std::size_t r, std::size_t c) {
      return r * most_side + c < weights(shape).size() ? weights(shape)[r * most_side + c] : 0;
    };
    if (comes_from(in_longest_rows)) {
      return {{own_topic::weights_misread,
               fmt::format("Your value is what the weights give in rows of {}, but a row has {}",
                           most_side, side(shape))}};
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t most_side = 2 * workbook::most_convolve_radius + 1;

  // Output `i`, with `weight(r, c)` for each place in the square.
  static float sum(const auto& image, const Shape& shape, std::size_t i, const auto& weight) {
    const std::size_t width = shape.sides[0];
    const std::size_t radius = shape.sides[2];
    double total = 0;
    for (std::size_t r = 0; r <= 2 * radius; ++r) {
      const std::size_t row = neighbour(i / width, r, radius, shape.sides[1]) * width;
      for (std::size_t c = 0; c <= 2 * radius; ++c)
        total += double{weight(r, c)} * image[row + neighbour(i % width, c, radius, width)];
    }
    return static_cast<float>(total);
  }

  std::array<float, most_side * most_side> random_weights_{};
  std::array<float, most_side * most_side> whole_weights_{};
};

}  // namespace ch06
