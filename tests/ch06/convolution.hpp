// What convolve must compute, and the mistakes that can be told from a wrong pixel.
#pragma once

#include <numeric>

#include "tests/ch06/stencils.hpp"

namespace ch06 {

struct Convolution {
  // Each one of a case has other weights.
  Convolution(grading::Case& c, grading::Input<float> image)
      : in(std::move(image)), width(c["width"]), height(c["height"]), radius(c["radius"]) {
    const auto ordinary = [&](grading::Random& random, std::size_t count) {
      std::vector<float> values(count);
      for (float& value : values) value = static_cast<float>(random.signed_unit());
      if (in.size <= most_by_hand) std::iota(values.begin(), values.end(), 1.0F);
      return values;
    };
    weights =
        generate(grading::Values<float>{ordinary, 50}, c.shape().pattern, c.random(), side * side);
    for (const float weight : weights) tolerance += std::abs(weight);
    tolerance *= 0x1p-16 * largest_magnitude(in.period);
  }

  // Unless the call is captured, `lent` is spoilt as soon as it returns.
  void call(float* out, std::span<float> lent, cudaStream_t stream, bool is_captured) const {
    std::ranges::copy(weights, lent.begin());
    workbook::convolve(in, out, static_cast<int>(width), static_cast<int>(height), lent.data(),
                       static_cast<int>(radius), stream);
    if (!is_captured) std::ranges::fill(lent, NAN);
  }

  // Output `i`, with `weight(r, c)` for each place in the square.
  double sum(std::size_t i, const auto& weight) const {
    double total = 0;
    for (std::size_t r = 0; r < side; ++r) {
      const std::size_t row = neighbour(i / width, r, radius, height) * width;
      for (std::size_t c = 0; c < side; ++c)
        total += double{weight(r, c)} * in[row + neighbour(i % width, c, radius, width)];
    }
    return total;
  }

  float at(std::size_t r, std::size_t c) const { return weights[r * side + c]; }

  grading::Expected operator()(std::size_t i) const {
    return {sum(i, [&](std::size_t r, std::size_t c) { return at(r, c); }), tolerance};
  }

  grading::Finding diagnose(grading::Finding finding, const std::vector<float>& actual,
                            std::size_t i) const {
    if (finding.topic != topic::wrong_value) return finding;
    finding = finding.with(position("out", i, width));
    if (in.size <= most_by_hand && radius <= 1)
      finding.text += fmt::format(". The image holds {}, and the weights are {}",
                                  fmt::join(in.period, ", "), fmt::join(weights, ", "));
    const auto comes_from = [&](const auto& weight) {
      return grading::within(actual[i], sum(i, weight), tolerance);
    };
    // An index below 0 wraps round, and so is too large as well.
    if (comes_from([&](auto r, auto c) {
          return i / width + r - radius < height && i % width + c - radius < width ? at(r, c) : 0;
        }))
      return finding.with(
          not_clamped,
          "Your value leaves out the neighbours that are outside the image. Clamp them");
    if (comes_from([&](auto r, auto c) { return at(c, r); }))
      return finding.with(
          weights_misread,
          "Your value is what the weights give with their rows and columns swapped");
    if (comes_from([&](auto r, auto c) { return at(2 * radius - r, 2 * radius - c); }))
      return finding.with(weights_misread, "Your value is what the weights give in reverse order");
    constexpr std::size_t most_side = 2 * workbook::most_convolve_radius + 1;
    if (comes_from([&](auto r, auto c) {
          return r * most_side + c < weights.size() ? weights[r * most_side + c] : 0;
        }))
      return finding.with(
          weights_misread,
          fmt::format("Your value is what the weights give in rows of {}, but a row has {}",
                      most_side, side));
    return finding;
  }

  grading::Input<float> in;
  std::size_t width;
  std::size_t height;
  std::size_t radius;
  std::size_t side = 2 * radius + 1;
  std::vector<float> weights;
  double tolerance = 0;
};

}  // namespace ch06
