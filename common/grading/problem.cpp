#include "common/grading/problem.hpp"

#include <fmt/ranges.h>

#include "common/grading/backend.hpp"
#include "common/grading/shrink.hpp"

namespace grading {
namespace {

// "a", "a and b", "a, b and c".
std::string listed(std::vector<std::string> items) {
  std::erase(items, "");
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

}  // namespace

Parameter setting(std::string name, std::size_t least, std::size_t most,
                  std::vector<std::size_t> edges, std::optional<std::size_t> typical) {
  return {std::move(name),         least, most, {typical.value_or(edges.at(0))}, std::move(edges),
          Parameter::Role::setting};
}

Parameter flag(std::string name, std::string words) {
  return {std::move(name),
          0,
          1,
          {0},
          {},
          Parameter::Role::setting,
          [words = std::move(words)](std::size_t value) { return value == 0 ? "" : words; }};
}

Parameter variant(std::string name, std::string words) {
  Parameter parameter = flag(std::move(name), std::move(words));
  parameter.role = Parameter::Role::variant;
  return parameter;
}

Problem::Shapes each_of(const std::vector<std::size_t>& sizes) {
  Problem::Shapes shapes;
  for (const std::size_t size : sizes) shapes.push_back({{size}});
  return shapes;
}

Shape Problem::completed(Shape shape) const {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (i == shape.sides.size())
      shape.sides.push_back(parameter.typical.empty() ? parameter.least : parameter.typical[0]);
    shape.sides[i] += -shape.sides[i] % parameter.multiple;
  }
  return shape;
}

bool Problem::allows(const Shape& shape) const {
  double elements = 1;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (shape.sides[i] < parameters[i].least || shape.sides[i] > parameters[i].most) return false;
    if (parameters[i].role == Parameter::Role::size)
      elements *= static_cast<double>(shape.sides[i]);
  }
  return elements <= static_cast<double>(most_elements) && (!fits || fits(shape));
}

std::string Problem::describe(const Shape& shape) const {
  std::vector<std::string> items;
  for (std::size_t i = 0; const Parameter& parameter : parameters) {
    const std::size_t value = shape.sides[i++];
    items.push_back(parameter.words ? parameter.words(value)
                                    : fmt::format("{} = {}", parameter.name, value));
  }
  items.emplace_back(words_for(shape.pattern));
  for (std::size_t i = 0; i < shape.offsets.size(); ++i) {
    if (const std::size_t offset = shape.offsets[i]; offset != 0) {
      items.push_back(fmt::format("array {} starting {} element{} past an aligned address",
                                  unaligned.at(i), offset, offset == 1 ? "" : "s"));
    }
  }
  if (backend::is_simulator && shape.order != StartOrder::shuffled) {
    items.emplace_back(shape.order == StartOrder::backwards
                           ? "blocks that start from the last to the first"
                           : "many blocks running at once");
  }
  return listed(items);
}

Activity Problem::run(const Shape& shape) const {
  Activity activity;
  check_and_shrink(*this, completed(shape), [&](const Shape& candidate) {
    activity = Case(*this, candidate, Case::Mode::whole).check();
  });
  return activity;
}

}  // namespace grading
