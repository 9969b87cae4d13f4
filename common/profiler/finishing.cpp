#include "common/profiler/finishing.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace profile {
namespace {

constexpr double overlap = 3;  // the smaller this is, the more limits get in each other's way
constexpr int steps_of_time = 100;

Demand average_of(const std::vector<Demand>& demands) {
  Demand sum{0, 0, 0, 0};
  for (const auto& [count, alone, of_multiprocessor, of_card] : demands) {
    sum = {sum.count + count, sum.alone + count * alone,
           sum.of_multiprocessor + count * of_multiprocessor, sum.of_card + count * of_card};
  }
  return {sum.count, sum.alone / sum.count, sum.of_multiprocessor / sum.count,
          sum.of_card / sum.count};
}

class Card {
 public:
  Card(const std::vector<Demand>& demands, int multiprocessors, int places)
      : demands_(demands), places_(places), loads_(multiprocessors), waiting_(demands[0].count) {
    for (Place& place : places_) start_block(place);
  }

  // Returns how much of the step was used, which is all of it unless the last block has ended.
  double advance(double step) {
    double of_card = 0;
    std::ranges::fill(loads_, 0);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (const Demand* block = places_[i].block) {
        loads_[i % loads_.size()] += block->of_multiprocessor / block->alone;
        of_card += block->of_card / block->alone;
      }
    }
    for (double& load : loads_) load = soft_maximum({1, load, of_card});
    double used = 0;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const double slowness = loads_[i % loads_.size()];
      if (places_[i].block != nullptr)
        used = std::max(used, step - slowness * work_in(places_[i], step / slowness));
    }
    return used;
  }

 private:
  struct Place {
    const Demand* block = nullptr;
    double left = 0;
  };

  void start_block(Place& place) {
    while (waiting_ < 0.5 && next_ + 1 < demands_.size()) waiting_ += demands_[++next_].count;
    place = waiting_ < 0.5 ? Place() : Place{&demands_[next_], demands_[next_].alone};
    waiting_ = std::max(0.0, waiting_ - 1);
  }

  // Returns the cycles for which there was nothing to do.
  double work_in(Place& place, double cycles) {
    while (place.block != nullptr && cycles >= place.left) {
      cycles -= place.left;
      const double whole = std::floor(std::min(waiting_, cycles / demands_[next_].alone));
      waiting_ -= whole;
      cycles -= whole * demands_[next_].alone;
      start_block(place);
    }
    place.left -= cycles;
    return place.block == nullptr ? cycles : 0;
  }

  const std::vector<Demand>& demands_;
  std::vector<Place> places_;  // one on each multiprocessor, then a second on each, and so on
  std::vector<double> loads_;  // by multiprocessor
  std::size_t next_ = 0;
  double waiting_;  // blocks of the next demand
};

}  // namespace

double soft_maximum(std::initializer_list<double> times) {
  double sum = 0;
  // Two proposed changes may both remove the same work, which leaves less than none.
  for (const double time : times) sum += std::pow(std::max(time, 0.0), overlap);
  return std::pow(sum, 1 / overlap);
}

double cycles_if_even(const std::vector<Demand>& demands, int multiprocessors, int places) {
  const Demand block = average_of(demands);
  const auto wave_of = [&](double blocks) {
    return soft_maximum({block.alone, std::ceil(blocks / multiprocessors) * block.of_multiprocessor,
                         blocks * block.of_card});
  };
  const double rest = std::fmod(std::round(block.count), places);
  return std::floor(std::round(block.count) / places) * wave_of(places) +
         (rest > 0 ? wave_of(rest) : 0);
}

double cycles_to_finish(const std::vector<Demand>& demands, int multiprocessors, int places) {
  const double even = cycles_if_even(demands, multiprocessors, places);
  const double longest = std::ranges::max(demands, {}, &Demand::alone).alone;
  const double usual = average_of(demands).alone;
  if (longest < 1.2 * usual || longest / usual < average_of(demands).count / places / 50)
    return even;
  // The loop below would never end.
  if (!(even > 0)) throw std::runtime_error("the profiler cannot estimate the time of a launch");
  Card card(demands, multiprocessors, places);
  double cycles = 0;
  for (double step = even / steps_of_time;; step = std::max(even, cycles) / steps_of_time) {
    const double used = card.advance(step);
    cycles += used;
    if (used < step) return cycles;
  }
}

}  // namespace profile
