#include "common/grading/shrink.hpp"

#include <catch2/catch_test_macros.hpp>
#include <numeric>

namespace grading {
namespace {

constexpr double least_budget = 1 << 20;
constexpr std::size_t most_elements_by_hand = 260;  // so that sums of products of primes are exact

// After a hazard or an error, the device may be of no more use, and the first report says most.
bool is_only_wrong(const Attempt& result) {
  return result.wrong_answer && !result.has_hazards &&
         result.wrong_answer->topic != topic::exception &&
         result.wrong_answer->topic != topic::cuda_error;
}

class Shrinker {
 public:
  Shrinker(const Problem& problem, Shape shape, Attempt failure,
           const std::function<void(const Shape&)>& check)
      : problem_(problem),
        check_(check),
        shape_(std::move(shape)),
        failure_(std::move(failure)),
        budget_(least_budget + 2 * problem.cost(shape_)) {}

  [[noreturn]] void run() {
    adopt({shape_.sides, shape_.offsets, Pattern::ordinary, shape_.order});
    adopt({shape_.sides, {}, shape_.pattern, shape_.order});
    adopt({shape_.sides, shape_.offsets, shape_.pattern});
    std::size_t elements = 1;
    for (std::size_t side = 0; side < shape_.sides.size(); ++side) {
      if (problem_.parameters[side].role != Parameter::Role::size) break;
      shrink(side);
      elements *= shape_.sides[side];
    }
    if (elements <= most_elements_by_hand && shape_.pattern == Pattern::ordinary &&
        problem_.patterns == patterns::factors)
      adopt({shape_.sides, shape_.offsets, Pattern::primes, shape_.order});
    failure_.show();
  }

 private:
  // Doubles from the least value until one fails, and then bisects.
  void shrink(std::size_t side) {
    const Parameter& parameter = problem_.parameters[side];
    const auto fails_at = [&](std::size_t steps) {
      Shape smaller = shape_;
      smaller.sides[side] = steps * parameter.multiple;
      return adopt(smaller);
    };
    const auto failing = [&] { return shape_.sides[side] / parameter.multiple; };
    std::size_t passing = 0;
    for (std::size_t steps = 1; steps < failing() && !fails_at(steps); steps *= 2) passing = steps;
    while (passing + 1 < failing()) {
      if (const std::size_t middle = std::midpoint(passing, failing()); !fails_at(middle))
        passing = middle;
    }
  }

  bool adopt(const Shape& candidate) {
    if (candidate == shape_ || !problem_.allows(candidate)) return false;
    budget_ -= problem_.cost(candidate);
    if (budget_ < 0) return false;
    Attempt result = attempt([&] { check_(candidate); }, /*is_quiet=*/true);
    if (!result.wrong_answer || !failure_.wrong_answer) return false;
    if (result.wrong_answer->topic == topic::cuda_error) budget_ = 0;
    const std::string& known = failure_.wrong_answer->topic;
    if (!is_only_wrong(result) || (result.wrong_answer->topic != known && !is_symptom(known)))
      return false;
    shape_ = candidate;
    failure_ = std::move(result);
    return true;
  }

  const Problem& problem_;
  const std::function<void(const Shape&)>& check_;
  Shape shape_;
  Attempt failure_;
  double budget_;
};

}  // namespace

void check_and_shrink(const Problem& problem, const Shape& shape,
                      const std::function<void(const Shape&)>& check) {
  const Attempt first = attempt([&] { check(shape); }, /*is_quiet=*/false);
  if (problem.is_shrunk && is_only_wrong(first)) Shrinker(problem, shape, first, check).run();
  if (first.wrong_answer) first.show();
  SUCCEED();
}

}  // namespace grading
