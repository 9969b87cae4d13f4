// The tests that are made from a Problem, in the order in which they run.
#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <ranges>
#include <utility>

#include "common/grading/backend.hpp"
#include "common/grading/options.hpp"
#include "common/grading/problem.hpp"

namespace grading {
namespace {

using Shapes = Problem::Shapes;
using Role = Parameter::Role;

constexpr double most_cost_in_graph = 5000;  // more than the first case costs
constexpr double most_cost_when_large = 1 << 20;
constexpr double most_cost_for_reference = 1 << 28;
constexpr std::size_t past_16_bits = (1 << 16) + 3;
constexpr std::size_t past_24_bits = (1 << 24) + (1 << 20) + 3;  // enough to stall a sum in a float

// Completes the shapes, and repeats those that leave a variant out for each of its values.
Shapes expanded(const Problem& problem, const Shapes& shapes) {
  Shapes all;
  const Parameter& last = problem.parameters.back();
  for (std::size_t value = 0; value <= (last.role == Role::variant ? last.most : 0); ++value) {
    for (const Shape& shape : shapes) {
      const bool is_open = shape.sides.size() < problem.parameters.size();
      if (value == 0 || is_open) all.push_back(problem.completed(shape));
      if (value > 0 && is_open) all.back().sides.back() = value;
    }
  }
  return all;
}

// Those of the usual shapes that the contract allows, and that cost no more than `most`.
Shapes affordable(const Problem& problem, const Shapes& usual, double most) {
  Shapes shapes = expanded(problem, usual);
  std::erase_if(shapes, [&](const Shape& shape) {
    return !problem.allows(shape) || problem.cost(shape) > most;
  });
  return shapes;
}

void run_each(const Problem& problem, const Shapes& shapes) {
  for (const Shape& shape : expanded(problem, shapes)) problem.run(shape);
  SUCCEED();
}

Shapes small_shapes(const Problem& problem) {
  Shapes shapes{{}};
  for (const Parameter& parameter : problem.parameters) {
    const bool is_first = &parameter == problem.parameters.data();
    if (parameter.role == Role::variant) break;
    const std::vector<std::size_t> edges = !parameter.edges.empty() ? parameter.edges
                                           : is_first ? awkward_sizes
                                                      : std::vector{parameter.typical.at(0)};
    for (const Shape& start : std::exchange(shapes, {})) {
      for (const std::size_t value : edges) shapes.emplace_back(start).sides.push_back(value);
    }
  }
  shapes.insert(shapes.end(), problem.small.begin(), problem.small.end());
  return affordable(problem, shapes, most_cost_for_reference);
}

// All the arrays together, each alone, and each differently.
std::vector<std::vector<std::size_t>> misalignments(const Problem& problem, std::size_t most) {
  const std::size_t count = problem.unaligned.size();
  std::vector<std::vector<std::size_t>> all;
  for (std::size_t offset = 1; count > 0 && offset <= most; offset *= 2) {
    all.emplace_back(count, offset);
    for (std::size_t i = 0; i < count && count > 1 && offset <= most / 2 && offset <= 2; ++i)
      all.emplace_back(count, 0)[i] = offset;
  }
  if (count == 0 || most < 4) return all;
  all.emplace_back(count, 3);
  for (std::size_t i = 0; i < count; ++i) all.back()[i] = 1 + (i + 2) % 3;
  return all;
}

void small_cases(const Problem& problem) {
  run_each(problem, small_shapes(problem));
  for (Shape shape : expanded(problem, problem.varied)) {
    for (const auto& offsets : misalignments(problem, 8)) {
      shape.offsets = offsets;
      problem.run(shape);
    }
  }
}

// A run that looks only for hazards gains little from graphs and patterns.
bool is_brief() { return options().unoptimised || options().sanitized; }

void cases_in_graph(const Problem& problem) {
  if (is_brief()) return run_each(problem, {problem.varied.front()});
  run_each(problem, {problem.varied.back()});
  const Shapes shapes = small_shapes(problem);
  const double most_cost = most_cost_in_graph + 1.2 * problem.cost(shapes.front());
  for (const Shape& shape : shapes) {
    if (problem.cost(shape) <= most_cost ||
        std::ranges::count(shape.sides | std::views::take(1), 0) > 0)
      problem.run(shape);
  }
  for (const auto& offsets : misalignments(problem, 2))
    run_each(problem, {{problem.varied.back().sides, offsets}});
}

void cases_with_patterns(const Problem& problem) {
  SUCCEED();
  if (is_brief()) return;
  for (const Pattern pattern : problem.patterns) {
    for (const Shape& shape : problem.varied) run_each(problem, {{shape.sides, {}, pattern}});
  }
}

// Shows an answer that remembers an array's shape by its address. A GPU soon uses an address again,
// and so shows that in any two cases. The simulator never does.
void swapped_cases(const Problem& problem, const Shape& usual) {
  const auto is_size = [&](std::size_t i) {
    return i < problem.parameters.size() && problem.parameters[i].role == Role::size;
  };
  for (std::size_t side = 1; backend::is_simulator && is_size(side); ++side) {
    const auto swapped = [&](Shape shape) {
      std::swap(shape.sides[0], shape.sides[side]);
      return problem.completed(shape);
    };
    const Shape second = swapped(usual);
    const Shape first = swapped(second);  // the swap may have rounded a side up
    if (first == second || !problem.allows(first) || !problem.allows(second)) continue;
    Case same(problem, first, Case::Mode::whole);
    same.check();
    same.reshape(second);
    report_event(sim::EventType::new_case,
                 fmt::format("{}, at the addresses of an earlier call with {}",
                             problem.describe(second), problem.describe(first)));
    same.check();
  }
}

// Shows what an answer remembers about its arguments, and what it leaks on one path only.
void repeated_cases(const Problem& problem) {
  SUCCEED();
  if (is_brief()) return;
  const Shapes small = small_shapes(problem);
  Shapes shapes{problem.varied.empty() ? small.front() : problem.completed(problem.varied.front())};
  const auto empty = std::ranges::find(small, 0U, [](const Shape& one) { return one.sides[0]; });
  if (empty != small.end()) shapes.push_back(*empty);
  for (const Shape& shape : shapes) {
    Case same(problem, shape, Case::Mode::whole);
    for (const char* which : {"", ", in a second call on the same arrays"}) {
      report_event(sim::EventType::new_case, problem.describe(shape) + which);
      same.check();
    }
  }
  swapped_cases(problem, shapes.front());
}

void large_cases(const Problem& problem) {
  Shapes usual{{.sides = {past_16_bits}, .order = StartOrder::crowded}};
  if (problem.counts) usual.push_back({{past_16_bits}, {}, Pattern::constant});
  run_each(problem, affordable(problem, usual, most_cost_when_large));
  run_each(problem, problem.large);
}

void cases_on_gpu(const Problem& problem) {
  Shapes usual{{{past_24_bits}},
               {{(1 << 22) + 3}, std::vector<std::size_t>(problem.unaligned.size(), 1)}};
  for (const Pattern pattern : {Pattern::constant, Pattern::fractions}) {
    if (std::ranges::count(problem.patterns, pattern) > 0)
      usual.push_back({{past_24_bits}, {}, pattern});
  }
  run_each(problem, affordable(problem, usual, most_cost_for_reference));
  run_each(problem, problem.on_gpu);
}

void search_paths(const Problem& problem, std::size_t variant) {
  const bool has_variants = problem.parameters.back().role == Role::variant;
  const auto completed = [&](const Shape& sizes) {
    Shape shape = problem.completed(sizes);
    if (has_variants && sizes.sides.size() < shape.sides.size()) shape.sides.back() = variant;
    return shape;
  };
  const auto own = [&](Shapes shapes) {
    std::erase_if(shapes, [&](const Shape& shape) {
      return has_variants && completed(shape).sides.back() != variant;
    });
    return shapes;
  };
  const auto if_it_fits = [&](auto run) {
    return [&, run](const Shape& sizes) {
      if (const Shape shape = completed(sizes); !problem.fits || problem.fits(shape)) run(shape);
    };
  };
  const std::size_t most = problem.parameters[0].most;
  Search plan{
      .most_elements = problem.most_elements,
      .misalignments = misalignments(problem, 2),
      .is_capturable = problem.is_capturable,
      .cost = [&](const Shape& shape) { return problem.cost(completed(shape)); },
      .sample =
          if_it_fits([&](const Shape& shape) { Case(problem, shape, Case::Mode::sample).check(); }),
      .whole = if_it_fits([&](const Shape& shape) { problem.run(shape); }),
      .large = own(problem.huge),
      .limits = problem.limits.empty() ? Shapes{{{most - 1}}, {{most}}} : own(problem.limits),
      .effort = problem.effort,
      .counts = problem.counts};
  for (const Parameter& parameter : problem.parameters) {
    if (parameter.role != Role::size || !problem.is_searched) break;
    plan.sides.push_back({std::max<std::size_t>(parameter.least, 1),
                          std::min(parameter.most, parameter.most_searched), parameter.typical,
                          parameter.least == 0});
  }
  search(plan);
}

void searches(const Problem& problem) {
  const Parameter& last = problem.parameters.back();
  for (std::size_t variant = 0; variant <= (last.role == Role::variant ? last.most : 0); ++variant)
    search_paths(problem, variant);
}

void timed_cases(const Problem& problem) {
  for (Shape shape : expanded(problem, problem.timed)) {
    for (;; shape.sides[0] /= 2) try {
        Case(problem, problem.completed(shape), Case::Mode::timed).check_speed();
        break;
      } catch (const NoRoom&) {
        if (shape.sides[0] == 0) give_up("the card has too little free memory");
      }
  }
}

Shape chosen_shape(const Problem& problem, const Shape& usual, bool is_profile) {
  if (problem.chosen) return problem.completed(problem.chosen(is_profile));
  Shape shape = problem.completed(usual);
  std::vector<Choice> choices;
  for (std::size_t i = 0; const Parameter& parameter : problem.parameters) {
    choices.push_back(
        {parameter.name, shape.sides[i], parameter.least, parameter.most, i == 0 ? "size" : ""});
    ++i;
  }
  for (const std::string& array : problem.unaligned)
    choices.push_back({array + "_offset", 0, 0, 63, array == problem.unaligned[0] ? "offset" : ""});
  if (!is_profile) choices.push_back({"backwards", 0, 0, 1});
  const std::vector<std::size_t> values = choose(choices);
  const auto offsets = values.begin() + std::ssize(problem.parameters);
  shape.sides.assign(values.begin(), offsets);
  shape.offsets.assign(offsets, offsets + std::ssize(problem.unaligned));
  if (!is_profile && values.back() == 1) shape.order = StartOrder::backwards;
  if (!problem.allows(shape)) give_up("the contract does not allow arrays as large as that");
  return problem.completed(shape);
}

void profiled_cases(const Problem& problem) {
  const Shapes timed = expanded(problem, problem.timed);
  Shapes shapes = problem.profiled.empty() ? timed : problem.profiled;
  if (!options().chosen.empty()) shapes = {chosen_shape(problem, shapes[0], true)};
  for (const Shape& shape : shapes) try {
      const Shape whole = problem.completed(shape);
      Case profiled(problem, whole, Case::Mode::profiled);
      const auto same = std::ranges::find(timed, whole);
      if (same != timed.end()) profiled.timed_case = same - timed.begin();
      profiled.check();
    } catch (const Case::Profiled&) {
      continue;
    }
}

void chosen_case(const Problem& problem) {
  Case(problem, chosen_shape(problem, problem.shown, false), Case::Mode::whole).check();
  SUCCEED();
}

class Invoker : public Catch::ITestInvoker {
 public:
  Invoker(const Problem& problem, void (*test)(const Problem&)) : problem_(problem), test_(test) {}
  void invoke() const override { test_(problem_); }

 private:
  Problem problem_;
  void (*test_)(const Problem&);
};

}  // namespace

Tests::Tests(const Problem& problem, std::source_location place) {
  const auto add = [&](bool is_wanted, const char* title, const char* tags,
                       void (*test)(const Problem&)) {
    if (!is_wanted) return;
    const std::string name = fmt::format(
        "{}:{} {}", std::filesystem::path(place.file_name()).stem().string(), place.line(), title);
    const Catch::AutoReg registration(Catch::Detail::make_unique<Invoker>(problem, test),
                                      {place.file_name(), place.line()}, {}, {name, tags});
  };
  add(true, "is right at each edge and alignment", "[answers]", small_cases);
  add(problem.is_capturable, "can be captured in a graph", "[answers][graph]", cases_in_graph);
  add(true, "is right with each pattern of values", "[answers]", cases_with_patterns);
  add(true, "is right when it is called again", "[answers]", repeated_cases);
  add(true, "is right at large sizes", "[answers][large]", large_cases);
  add(problem.is_sampled, "is right on every path, up to its limits", "[answers][search]",
      searches);
  add(true, "is right with the card full", "[answers][gpu]", cases_on_gpu);
  add(problem.technique != nullptr, "uses the technique", "[technique]",
      [](const Problem& own) { own.technique(own); });
  add(!problem.timed.empty(), "is fast enough", "[speed]", timed_cases);
  add(!problem.ordinary.empty(), "is right in ordinary cases", "[.ordinary]",
      [](const Problem& own) { run_each(own, own.ordinary); });
  add(problem.is_sampled && !(problem.timed.empty() && problem.profiled.empty()), "is profiled",
      "[.profile]", profiled_cases);
  add(true, "runs a chosen case", "[.run]", chosen_case);
}

}  // namespace grading
