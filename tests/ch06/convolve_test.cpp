#include "tests/ch06/convolution.hpp"

using namespace grading;
using namespace ch06;

namespace {

// What else happens before the work is waited for.
enum Company : std::size_t { alone, second_call, graph_and_other_call };

std::string describe_company(std::size_t company) {
  return std::array{"", "a second call with other weights, with no wait between",
                    "a graph that is launched after a call with other weights"}
      .at(company);
}

void check_with_other_call(Case& c, const Convolution& filter, const Output<float>& out,
                           std::span<float> lent) {
  const Convolution other(c, filter.in);
  const auto other_out = c.output<float>("second_out", out.size);
  workbook::Handle<cudaGraph_t, cudaGraphDestroy> graph;
  workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  const std::span<float> kept = c.trial().host<float>("host_weights", lent.size());
  c.call([&](cudaStream_t stream) {
    filter.call(out, lent, stream, false);
    if (c["company"] == second_call) return other.call(other_out, lent, stream, false);
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    filter.call(out, kept, stream, true);
    CUDA_CHECK(cudaStreamEndCapture(stream, graph.address()));
    CUDA_CHECK(cudaGraphInstantiate(executable.address(), graph));
    other.call(other_out, lent, stream, false);
    CUDA_CHECK(cudaGraphLaunch(executable, stream));
  });
  c.expect(out, filter, [&](const Finding& plain, const std::vector<float>& actual, std::size_t i) {
    const bool is_stale =
        c["company"] != second_call && within(actual[i], other(i).value, other.tolerance);
    return is_stale ? plain.with(stale_weights, "The graph has used the weights of the other call")
                    : plain;
  });
  c.expect(other_out, other);
}

void check(Case& c) {
  const Convolution filter(c, c.input<float>("in", c["width"] * c["height"], pixels));
  const auto out = c.output<float>("out", filter.in.size);
  const std::span<float> lent = c.trial().host<float>("host_weights", filter.weights.size());
  if (c["company"] != alone) return check_with_other_call(c, filter, out, lent);
  c.needs({8 * static_cast<double>(out.size), 2 * static_cast<double>(out.size * lent.size())});
  c.race_reference(out.size, filter);
  c.race_copy(out, filter.in, 0.33);
  c.call([&](cudaStream_t stream) { filter.call(out, lent, stream, options().as_graph); });
  c.expect(out, std::cref(filter), std::bind_front(&Convolution::diagnose, &filter));
}

void technique(const Problem& problem) {
  const Activity activity = problem.run({{512, 64, 4}});
  expect_at_most(times_loaded(activity, "in", sizeof(float) * 512 * 64), 32, pixels_reloaded,
                 "each pixel is loaded from global memory {:.3g} times on average",
                 main_launch(activity).where);
  note_cost(activity);
}

Problem::Shapes with_each_radius(const std::vector<std::pair<std::size_t, std::size_t>>& images,
                                 Problem::Shapes more = {}) {
  Problem::Shapes shapes;
  for (const auto& [width, height] : images) {
    for (const std::size_t radius : {1, 0, 2, 3, 4}) shapes.push_back({{width, height, radius}});
  }
  shapes.insert(shapes.end(), more.begin(), more.end());
  return shapes;
}

// A tile costs as much when most of it is outside the image.
double cost(const Shape& shape) {
  const std::size_t side = 2 * shape.sides[2] + 1;
  return static_cast<double>((shape.sides[0] + 64) * (shape.sides[1] + 8) * (8 + side * side));
}

constexpr std::size_t longest = longest_side;

const Tests tests(
    {.parameters = {{"width", 0, longest, {36}, {1}},
                    {"height", 0, longest, {9}, {1}},
                    {"radius", 0, 4, {1}, {1, 0, 2, 3, 4}},
                    {"company", 0, 2, {alone}, {}, Parameter::Role::setting, describe_company}},
     .check = check,
     .unaligned = {"in", "out"},
     .patterns = patterns::reals,
     .is_capturable = true,
     .cost = cost,
     .small = with_each_radius(
         {{2, 1}, {1, 2}, {3, 2}, {4, 9}, {33, 5}, {7, 35}, {0, 3}, {3, 0}, {131, 35}},
         {{{64, 64, 1}}, {{260, 18, 2}}}),
     .large = {{{5, 4, 1, second_call}},
               {{5, 4, 1, graph_and_other_call}},
               {{1028, 203, 1}},
               {{388, 101, 2}},
               {{388, 101, 3}},
               {{388, 101, 4}}},
     .on_gpu = with_each_radius({{1540, 1031}}, {{{1541, 1031, 3}}}),
     .varied = {{{40, 6, 1}}, {{40, 6, 2}}, {{12, 5, 4}}},
     .limits = {{{longest, longest, 0}},
                {{longest - 1, longest - 1, 1}},
                {{longest, longest, 2}},
                {{longest, 1 << 11, 4}}},
     .ordinary = {{{256, 64, 1}}, {{300, 100, 2}}},
     .timed = {{{8192, 4096, 2}}},
     .rival_speeds = {{"one CPU core", {0.198}}, {"a copy", {2670}}},
     .shown = {{4, 3, 1}},
     .technique = technique});

}  // namespace
