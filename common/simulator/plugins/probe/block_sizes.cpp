#include "common/simulator/plugins/probe/block_sizes.hpp"

#include <algorithm>
#include <cmath>

namespace profile {
namespace {

constexpr std::size_t fewest_for_trend = 6;

std::array<double, 3> place_of(std::uint64_t number, dim3 shape) {
  const uint3 index = sim::unflatten(number, shape);
  return {1.0 * index.x, 1.0 * index.y, 1.0 * index.z};
}

}  // namespace

BlockSizes::BlockSizes(dim3 shape, const std::vector<SizedBlock>& known, bool is_spread)
    : shape_(shape), typical_(known.begin() + (known.size() > 2 ? 2 : 0), known.end()) {
  for (const SizedBlock& block : known) known_[block.number] = block.size;
  const auto count = static_cast<double>(typical_.size());
  for (const SizedBlock& block : typical_) mean_ += block.size / count;
  double variance = 0;
  for (const SizedBlock& block : typical_) variance += std::pow(block.size - mean_, 2) / count;

  if (is_spread && typical_.size() >= fewest_for_trend) {
    // Half the mean square of the steps between neighbours is the variance about a smooth trend.
    double roughness = 0;
    for (auto at = known_.begin(); std::next(at) != known_.end(); ++at)
      roughness += std::pow(std::next(at)->second - at->second, 2) / (2 * count);
    if (const double left = fit_line(); left < 0.1 * variance) {
      guess_ = Guess::linear, variance = left;
    } else if (roughness < 0.3 * variance) {
      guess_ = Guess::nearest, variance = roughness;
    }
  }
  const double unseen =
      1 - static_cast<double>(known_.size()) / static_cast<double>(sim::volume(shape));
  error_ = std::sqrt(variance / std::max(1.0, count - 1) * unseen) / std::max(mean_, 1.0);
}

// Least squares, for one side at a time until they agree.
double BlockSizes::fit_line() {
  const auto count = static_cast<double>(typical_.size());
  for (const SizedBlock& block : typical_) {
    for (std::size_t side = 0; side < 3; ++side)
      centre_[side] += place_of(block.number, shape_)[side] / count;
  }
  for (std::size_t round = 0; round < 24; ++round) {
    const std::size_t side = round % 3;
    double products = 0;
    double squares = 0;
    for (const SizedBlock& block : typical_) {
      const double distance = place_of(block.number, shape_)[side] - centre_[side];
      products += distance * (block.size - on_line(block.number));
      squares += distance * distance;
    }
    if (squares > 0.5) slope_[side] += products / squares;
  }
  double variance = 0;
  for (const SizedBlock& block : typical_)
    variance += std::pow(block.size - on_line(block.number), 2) / (count - 3);
  return variance;
}

double BlockSizes::on_line(std::uint64_t number) const {
  const std::array place = place_of(number, shape_);
  double size = mean_;
  for (std::size_t side = 0; side < 3; ++side) size += slope_[side] * (place[side] - centre_[side]);
  return size;
}

double BlockSizes::operator[](std::uint64_t number) const {
  const auto after = known_.lower_bound(number);
  if (after != known_.end() && after->first == number) return after->second;
  if (guess_ == Guess::linear) return std::max(1.0, on_line(number));
  if (guess_ == Guess::in_turn || after == known_.end() || after == known_.begin())
    return typical_[number % typical_.size()].size;
  const auto before = std::prev(after);
  return (number - before->first < after->first - number ? before : after)->second;
}

}  // namespace profile
