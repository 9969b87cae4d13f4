#include "tests/ch06/plate.hpp"

using namespace grading;
using namespace ch06;

namespace {

// One case, which can be checked any number of times. Each time goes on from the last.
class Heating {
 public:
  explicit Heating(Plate shape, std::size_t offset = 0)
      : shape_(shape),
        trial_("{}{}", shape.text(), offsets_text(" and plate and spare", {offset, 0}, 4)),
        before_(shape.start(trial_.random())),
        plate_(trial_.input("plate", before_, offset)),
        spare_(trial_.output<float>("spare", shape.cells())) {
    plate_.keep_between_calls();
  }

  std::vector<float> solve_on_cpu() const { return shape_.after(before_, shape_.steps); }

  // Returns the seconds that the call took.
  double check() {
    trial_.run([&](cudaStream_t stream) { shape_.call(plate_, spare_, stream); });
    const std::vector<float> actual = plate_.download();
    const std::vector<float> expected = solve_on_cpu();
    std::optional<Finding> finding = compare("plate", actual, expected, shape_.tolerance());
    if (finding) finding = explained(*finding, actual, expected);
    expect_none(finding);
    if (shape_.steps > 0 && std::min(shape_.width, shape_.height) > 2)
      trial_.expect_work_in_kernels(shape_.cells());
    before_ = actual;
    return trial_.seconds();
  }

 private:
  Finding explained(const Finding& finding, const std::vector<float>& actual,
                    const std::vector<float>& expected) const {
    const double tolerance = shape_.tolerance();
    if (shape_.steps > 0 && !compare("spare", spare_.download(), expected, tolerance) &&
        !compare("plate", actual, shape_.after(before_, shape_.steps - 1), tolerance)) {
      return {own_topic::result_in_spare,
              finding.text + ".\nThe result is in spare, and plate is one step behind"};
    }
    const auto is_right = [&](double a, double b) { return within(a, b, tolerance); };
    const std::size_t i = std::ranges::mismatch(actual, expected, is_right).in1 - actual.begin();
    const std::string place = position("plate", i, shape_.width);
    if (shape_.is_edge(i) && is_garbage(actual[i]) && is_garbage(spare_.download()[i])) {
      return {own_topic::edge_changed,
              fmt::format("plate[{}] ends as garbage.\n{}, on an edge. Nothing has given spare "
                          "that cell's value",
                          i, place)};
    }
    if (shape_.is_edge(i)) {
      return {own_topic::edge_changed,
              fmt::format("plate[{}] changes from {} to {}.\n{}, on an edge, so it must keep its "
                          "value",
                          i, before_[i], actual[i], place)};
    }
    if (const std::optional<std::size_t> steps = steps_that_give(actual)) {
      return {topic::wrong_value,
              fmt::format("{}.\nThat is the plate after {} steps", finding.text, *steps)};
    }
    std::string text = finding.text + ".\n" + place;
    if (before_.size() <= most_by_hand)
      text += fmt::format(". On entry, plate held {}", fmt::join(before_, ", "));
    // Each step spreads an error out, so a small one says nothing of its cause.
    return {finding.topic == topic::precision ? topic::wrong_value : finding.topic, text};
  }

  // If exactly one number of steps does.
  std::optional<std::size_t> steps_that_give(const std::vector<float>& actual) const {
    std::vector<std::size_t> found;
    std::vector<float> plate = before_;
    for (std::size_t steps = 0; steps <= 2 * shape_.steps + 1; ++steps) {
      if (!compare("plate", actual, plate, shape_.tolerance())) found.push_back(steps);
      plate = shape_.after(plate, 1);
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  }

  Plate shape_;
  Trial trial_;
  std::vector<float> before_;
  Array<float> plate_;
  Array<float> spare_;
};

void check(Plate shape, std::size_t offset = 0) { Heating(shape, offset).check(); }

void sample(const Plate& shape) {
  Sample sample("{}", shape.text());
  const Periodic<float> start{random_values<float>(sample.trial.random(), 1021)};
  float* plate = sample.input("plate", shape.cells(), start.period);
  auto* spare = sample.output<float>("spare", shape.cells());
  sample.trial.run([&](cudaStream_t stream) { shape.call(plate, spare, stream); });
  if (Sample::is_whole() && shape.steps <= 3) {
    sample.expect_values(
        plate, [&](std::size_t i) { return shape.cell_after(start, i, shape.steps); },
        shape.tolerance());
  }
  // The edges need not be touched, so this is fair only where they are a small part of the plate.
  if (!Sample::is_whole() && shape.steps > 1 && std::min(shape.width, shape.height) > 1000)
    sample.expect_all_written(plate);
}

}  // namespace

TEST_CASE("heat leaves the result in plate, after odd and even numbers of steps", "[answers]") {
  for (const auto& [width, height] :
       {std::pair{3u, 3u}, {4u, 3u}, {3u, 4u}, {7u, 6u}, {35u, 11u}, {9u, 35u}, {130u, 19u}}) {
    for (const std::size_t steps : {1, 2, 3, 4, 0}) check({width, height, steps});
  }
  check({40, 7, 3}, 1);
}

TEST_CASE("heat leaves a plate that is all edge as it is", "[answers]") {
  for (const auto& [width, height] : {std::pair{1u, 1u},
                                      {2u, 2u},
                                      {5u, 1u},
                                      {1u, 5u},
                                      {40u, 2u},
                                      {2u, 40u},
                                      {0u, 3u},
                                      {3u, 0u}}) {
    for (const std::size_t steps : {1, 2}) check({width, height, steps});
  }
}

TEST_CASE("heat takes many steps, and large plates", "[answers][large]") {
  check({67, 37, 21});
  // Large enough to be still changing at the end. An answer may take its steps in batches.
  check({27, 26, 211});
  check({42, 42, 1031});
  check({1027, 131, 3});
}

TEST_CASE("heat is right on every path, up to 32,768 cells each way", "[answers][search]") {
  // A block costs as much when most of it is outside the plate.
  const auto cost = [](const Shape& shape) {
    return (shape.sides[0] + 32) * (shape.sides[1] + 4) * 4 * (shape.sides[2] + 1);
  };
  search({.sides = {{1, longest_side, {21}}, {1, longest_side, {19}}, {0, 130, {2}}},
          .cost = cost,
          .sample = [](const Shape& shape) { sample(Plate::of(shape)); },
          .whole = [](const Shape& shape) { check(Plate::of(shape)); },
          .limits = {{{longest_side, longest_side, 1}},
                     {{longest_side - 1, longest_side / 2, 2}},
                     {{longest_side - 1, longest_side - 1, 1}}}});
}

TEST_CASE("heat steps more cells than a card has threads", "[answers][gpu]") {
  for (const std::size_t steps : {4, 5}) check({2051, 1029, steps});
}

TEST_CASE("heat beats the CPU", "[speed]") {
  const Plate shape{2048, 2048, 20};
  Heating heating(shape);
  expect_speed([&] { return heating.check(); },
               {{"one CPU core", [&] { keep(heating.solve_on_cpu().data()); }}},
               {1e-9 * static_cast<double>(shape.cells() * shape.steps), "billion cells a second"});
}

TEST_CASE("heat is right in ordinary cases", "[.ordinary]") {
  check({64, 64, 2});
  check({100, 70, 10});
}

TEST_CASE("heat is profiled", "[.profile]") {
  const Plate shape = Plate::of({choose({{"width", 8192, 1, longest_side},
                                         {"height", 8192, 1, longest_side},
                                         {"steps", 2, 1, 100}})});
  // However many steps there are, the plate must be read once and written once.
  profile_case({2.0 * sizeof(float) * static_cast<double>(shape.cells()),
                4 * static_cast<double>(shape.cells() * shape.steps)},
               [&] { sample(shape); });
}

TEST_CASE("heat runs a chosen case", "[.run]") {
  check(Plate::of({choose(
      {{"width", 4, 0, longest_side}, {"height", 3, 0, longest_side}, {"steps", 1, 0, 100'000}})}));
}
