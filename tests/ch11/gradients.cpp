#include "tests/ch11/gradients.hpp"

#include "common/grading/sums.hpp"

using namespace grading;

namespace ch11 {

Gradients::Gradients(const Input<float>& in, const Input<float>& gain,
                     const Input<float>& out_gradient, std::size_t rows)
    : in_(in), gain_(gain), out_gradient_(out_gradient), rows_(rows), columns_(gain.size) {}

const Gradients::Row& Gradients::row(std::size_t number, bool has_gain) {
  const std::pair key(number * columns_ % in_.period.size(), has_gain);
  if (const auto known = known_rows_.find(key); known != known_rows_.end()) return known->second;
  Row own{{in_, number, columns_}};
  for (std::size_t c = 0; c < columns_; ++c) {
    const double n = own.normalised(in_[key.first + c]);
    const double g = out_gradient_[key.first + c] * (has_gain ? double{gain_[c]} : 1) /
                     static_cast<double>(columns_);
    own.mean_g += g;
    own.mean_gn += g * n;
    own.magnitude += std::abs(g) * (1 + std::abs(n));
  }
  return known_rows_.emplace(key, own).first->second;
}

void Gradients::visit_rows(const auto& visit) const {
  const std::size_t distinct = std::min(rows_, in_.period.size());
  for (std::size_t r = 0; r < distinct; ++r) visit(r, (rows_ - r - 1) / distinct + 1);
}

Expected Gradients::of_in(std::size_t i, const Terms& terms) {
  const Row& own = row(i / columns_, terms.gain);
  const double n = own.normalised(in_[i]);
  const double g = out_gradient_[i] * (terms.gain ? double{gain_[i % columns_]} : 1);
  const double sum = g - (terms.mean ? own.mean_g : 0) - (terms.variance ? n * own.mean_gn : 0);
  const double magnitude = std::abs(g) + 2 * (1 + std::abs(n)) * own.magnitude;
  const double scale = terms.scale ? own.scale : 1;
  return {sum * scale, own.error * magnitude * scale};
}

Expected Gradients::of_gain(std::size_t column) {
  Expected sum(0);
  visit_rows([&](std::size_t r, std::size_t times) {
    const Row& own = row(r, true);
    const double n = own.normalised(in_[r * columns_ + column]);
    const double weight = out_gradient_[r * columns_ + column] * static_cast<double>(times);
    sum.value += weight * n;
    sum.tolerance += own.error * (1 + std::abs(n)) * std::abs(weight);
  });
  return sum;
}

Expected Gradients::of_bias(std::size_t column) const {
  Sum sum;
  visit_rows([&](std::size_t r, std::size_t times) {
    sum.add(out_gradient_[r * columns_ + column], 1, times);
  });
  return sum.expected<float>();
}

}  // namespace ch11
