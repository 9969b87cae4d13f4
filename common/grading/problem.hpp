// The description of an exercise, from which all its tests are generated.
//
//   const Problem doubling{
//       .parameters = {{"n"}},
//       .check = [](Case& c) {
//         const auto x = c.input<float>("x", c["n"]);
//         const auto out = c.output<float>("out", c["n"]);
//         c.call([&](cudaStream_t stream) { workbook::twice(x, out, c["n"], stream); });
//         c.expect(out, [&](std::size_t i) { return 2 * x[i]; });
//       }};
//   const Tests tests(doubling);
#pragma once

#include <source_location>

#include "common/grading/case.hpp"

namespace grading {

struct Parameter {
  enum class Role {
    size,     // the search varies it, and a failing case is shrunk along it. These come first.
    setting,  // such as a block size
    variant   // such as the type of the elements: every test is repeated for each value
  };

  std::string name;
  std::size_t least = 0;
  std::size_t most = 1 << 30;
  // Its values while another parameter varies. The first goes in a shape that leaves it out.
  std::vector<std::size_t> typical = {};
  // The small cases are every combination of these. By default the first parameter has
  // awkward_sizes, and the others have their first typical value.
  std::vector<std::size_t> edges = {};
  Role role = Role::size;
  // What a failure says of a value, in place of "name = value". If it is empty, nothing.
  std::function<std::string(std::size_t)> words = {};
  std::size_t multiple = 1;  // sizes are rounded up to one
  std::size_t most_searched = SIZE_MAX;
};

// Its typical value is by default its first edge.
Parameter setting(std::string name, std::size_t least, std::size_t most,
                  std::vector<std::size_t> edges, std::optional<std::size_t> typical = {});
// These two are 0 or 1, and only 1 is mentioned. A flag is 0 unless a shape says otherwise.
Parameter flag(std::string name, std::string words);
Parameter variant(std::string name, std::string words);

struct Problem {
  using Shapes = std::vector<Shape>;  // their sides are the parameters' values, in order

  std::vector<Parameter> parameters;
  // Makes the arrays, calls the answer, and compares. It serves every kind of test.
  std::function<void(Case&)> check = {};

  std::size_t most_elements = SIZE_MAX;         // the product of the sizes
  std::function<bool(const Shape&)> fits = {};  // any other limit that the contract puts on them
  std::vector<std::string> unaligned = {};      // the arrays that are aligned only to their element
  std::vector<Pattern> patterns = {};
  bool is_capturable = false;
  bool counts = false;  // see Search
  // The work of a right answer, where adding two vectors of n costs n. By default the first size.
  std::function<double(const Shape&)> cost = [](const Shape& shape) { return shape.sides[0]; };

  // Beside the cases that are generated:
  Shapes small = {};
  Shapes large = {};   // with every check, but not under compute-sanitizer
  Shapes huge = {};    // run whole as samples, for mistakes that only a finished result shows
  Shapes on_gpu = {};  // too large to simulate

  // In place of the usual ones:
  Shapes varied = {{{5}}, {{34}}, {{1030}}};  // tried with each pattern and each misalignment
  Shapes limits = {};                         // by default, the largest first size and one less
  Shapes ordinary = {{{1000}}, {{70'001}}};   // for part marks
  Shapes timed = {};
  // For an estimate: each rival's speed in each timed case, as `grade` prints it on an H100.
  std::map<std::string, std::vector<double>> rival_speeds = {};
  Shapes profiled = {};  // by default, those that are timed
  Shape shown = {{10}};  // by `workbook run`
  // The shape for `workbook run` or `workbook profile`, if their settings are not the parameters.
  std::function<Shape(bool is_profile)> chosen = {};
  bool is_sampled = true;    // false if `check` cannot work as a sample
  bool is_searched = true;   // false if only the limits are to be sampled
  bool is_shrunk = true;     // false if that would take long
  std::uint64_t effort = 1;  // see Search

  // Checks cases of its own choosing, and then what the simulator has counted in them.
  std::function<void(const Problem&)> technique = {};

  // Checks one case. If that fails, it shows the simplest that fails in the same way.
  Activity run(const Shape& shape) const;

  // With a value for each parameter.
  Shape completed(Shape shape) const;
  bool allows(const Shape& shape) const;
  std::string describe(const Shape& shape) const;  // continues "With "
};

// A shape for each of these first sizes.
Problem::Shapes each_of(const std::vector<std::size_t>& sizes);

// Registers the problem's tests with Catch2, as if they were written in the calling file.
struct Tests {
  explicit Tests(const Problem& problem,
                 std::source_location place = std::source_location::current());
};

}  // namespace grading
