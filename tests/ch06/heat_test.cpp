#include "tests/ch06/stencils.hpp"

using namespace grading;
using namespace ch06;

namespace {

using Cells = std::vector<float>;

struct Plate {
  std::size_t width;
  std::size_t height;

  bool is_edge(std::size_t i) const {
    return i < width || i >= (height - 1) * width || i % width == 0 || i % width == width - 1;
  }

  // Random values even out within a few steps, and then one step more or less would not show. A hot
  // chessboard cools slowly, and its squares change places in every step.
  Cells chessboard(Random& random, std::size_t count) const {
    Cells cells = random_values<float>(random, count);
    for (std::size_t i = 0; i < count; ++i)
      cells[i] = cells[i] / 8 + (!is_edge(i) && (i / width + i % width) % 2 == 0 ? 80.0F : 0.0F);
    return cells;
  }

  Cells after(std::span<const float> start, std::size_t steps) const {
    Cells from(start.begin(), start.end());
    Cells to = from;
    for (std::size_t step = 0; step < steps; ++step, std::swap(from, to)) {
      for (std::size_t y = 1; y + 1 < height; ++y) {
        for (std::size_t i = y * width + 1; i + 1 < (y + 1) * width; ++i)
          to[i] = (from[i - width] + from[i + width] + from[i - 1] + from[i + 1]) / 4;
      }
    }
    return from;
  }

  // Each step makes this four times the work.
  float cell_after(const Input<float>& start, std::size_t i, std::size_t steps) const {
    if (steps == 0 || is_edge(i)) return start[i];
    float sum = 0;
    for (const std::size_t j : {i - width, i + width, i - 1, i + 1})
      sum += cell_after(start, j, steps - 1);
    return sum / 4;
  }
};

struct Diagnoser {
  bool is_after(const Cells& cells, std::size_t count) const {
    return !compare("", cells, shape.after(start, count), tolerance);
  }

  Finding operator()(const Finding& plain, const Cells& actual, std::size_t i) const {
    const Cells left_over = c.download(spare);
    if (steps > 0 && is_after(left_over, steps) && is_after(actual, steps - 1))
      return plain.with(result_in_spare, "The result is in spare, and plate is one step behind");
    const std::string place = position("plate", i, shape.width);
    if (shape.is_edge(i) && is_garbage(actual[i]) && is_garbage(left_over[i]))
      return {edge_changed, fmt::format("plate[{}] ends as garbage.\n"
                                        "{}, on an edge. Nothing has written that cell of spare",
                                        i, place)};
    if (shape.is_edge(i))
      return {
          edge_changed,
          fmt::format("plate[{}] changes from {} to {}.\n{}, on an edge, so it must keep its value",
                      i, start[i], actual[i], place)};
    std::vector<std::size_t> fitting_steps;
    Cells cells(start.begin(), start.end());
    for (std::size_t count = 0; count <= 2 * steps + 1; ++count, cells = shape.after(cells, 1)) {
      if (!compare("", actual, cells, tolerance)) fitting_steps.push_back(count);
    }
    if (fitting_steps.size() == 1)
      return plain.with(topic::wrong_value,
                        fmt::format("That is the plate after {} steps", fitting_steps[0]));
    // Each step spreads an error out, so a small one says nothing of its cause.
    return plain.with(
        plain.topic == topic::precision ? topic::wrong_value : plain.topic,
        start.size() > most_by_hand
            ? place
            : fmt::format("{}. Before the call, plate held {}", place, fmt::join(start, ", ")));
  }

  const Case& c;
  Plate shape;
  std::span<const float> start;
  Output<float> spare;
  std::size_t steps;
  double tolerance;
};

void check(Case& c) {
  const Plate shape{c["width"], c["height"]};
  const std::size_t cells = shape.width * shape.height;
  const std::size_t steps = c["steps"];
  const auto plate = c.in_out<float>(
      "plate", cells,
      steps <= 4 ? pixels : Values<float>{std::bind_front(&Plate::chessboard, shape)});
  const auto spare = c.output<float>("spare", cells);
  // However many steps there are, the plate must be read once and written once.
  c.needs({8 * static_cast<double>(cells), 4 * static_cast<double>(cells * steps)});
  c.rate(1e-9 * static_cast<double>(cells * steps), "billion cells a second");
  c.race("one CPU core", [=] { keep(shape.after(plate.period, steps).data()); });
  c.works_on(steps > 0 && std::min(shape.width, shape.height) > 2 ? cells : 0);
  c.call([&](cudaStream_t stream) {
    workbook::heat(plate, spare, c.integer("width"), c.integer("height"), c.integer("steps"),
                   stream);
  });

  const double tolerance = 0x1p-20 * largest_magnitude(plate.period) * static_cast<double>(steps);
  if (!c.is_sample()) {
    const Cells right = shape.after(plate.period, steps);
    c.expect(
        plate, [&](std::size_t i) { return Expected(right[i], tolerance); },
        Diagnoser{c, shape, plate.period, spare, steps, tolerance});
  } else if (c.is_whole() && steps <= 3) {
    c.expect_values(plate, [&](std::size_t i) {
      return Expected(shape.cell_after(plate, i, steps), tolerance);
    });
  } else if (!c.is_whole() && steps > 1 && std::min(shape.width, shape.height) > 1000) {
    c.expect_written(
        plate);  // fair only where the edges, which need not be touched, are a small part
  }
}

Problem::Shapes small_plates() {
  Problem::Shapes shapes;
  for (const auto& [width, height] :
       {std::pair{4U, 3U}, {3U, 4U}, {7U, 6U}, {35U, 11U}, {9U, 35U}, {130U, 19U}}) {
    for (const std::size_t steps : {1, 2, 3, 4, 0}) shapes.push_back({{width, height, steps}});
  }
  for (const auto& [width, height] : {std::pair{1U, 1U},
                                      {2U, 2U},
                                      {5U, 1U},
                                      {1U, 5U},
                                      {40U, 2U},
                                      {2U, 40U},
                                      {0U, 3U},
                                      {3U, 0U}}) {
    for (const std::size_t steps : {1, 2}) shapes.push_back({{width, height, steps}});
  }
  return shapes;
}

constexpr std::size_t longest = longest_side;

const Tests tests(
    {.parameters = {{"width", 0, longest, {21}, {3}},
                    {"height", 0, longest, {19}, {3}},
                    {.name = "steps",
                     .most = 100'000,
                     .typical = {2},
                     .edges = {1, 2, 3, 4, 0},
                     .most_searched = 130}},
     .check = check,
     .unaligned = {"plate", "spare"},
     .patterns = patterns::reals,
     // A block costs as much when most of it is outside the plate.
     .cost =
         [](const Shape& shape) {
           return (shape.sides[0] + 32) * (shape.sides[1] + 4) * 4 * (shape.sides[2] + 1);
         },
     .small = small_plates(),
     // Large enough to be still changing at the end. An answer may take its steps in batches.
     .large = {{{67, 37, 21}}, {{27, 26, 211}}, {{42, 42, 1031}}, {{1027, 131, 3}}},
     .huge = {{{4099, 4201, 1}}},
     .on_gpu = {{{2051, 1029, 4}}, {{2051, 1029, 5}}},
     .varied = {{{40, 7, 3}}},
     .limits = {{{longest, longest, 1}},
                {{longest - 1, longest / 2, 2}},
                {{longest - 1, longest - 1, 1}}},
     .ordinary = {{{64, 64, 2}}, {{100, 70, 10}}},
     .timed = {{{2048, 2048, 20}}},
     .rival_speeds = {{"one CPU core", {1.44}}},
     .shown = {{4, 3, 1}}});

}  // namespace
