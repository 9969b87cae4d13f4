#include "tests/ch06/convolution.hpp"

using namespace grading;
using namespace ch06;

namespace {

Activity check(std::size_t width, std::size_t height, std::size_t radius,
               const std::vector<std::size_t>& offsets = {}) {
  return check_problem(Convolution(), {{width, height, radius}, offsets});
}

// Changes the first pixel, so that a result that was kept from an earlier call is wrong. Only the
// outputs near it are computed again, since all of them take the CPU seconds.
void change_a_corner(Instance<Convolution>& image) {
  const std::size_t radius = image.shape.sides[2];
  image.in[0].set(0, image.host[0][0] = random_values<float>(image.trial.random(), 1)[0]);
  for (std::size_t i = 0; i < (radius + 1) * image.shape.sides[0]; ++i)
    image.expected[i] = image.problem.element(image.host, image.shape, i);
}

}  // namespace

TEST_CASE("convolve weighs each square, even one that is larger than the image", "[answers]") {
  for (const auto& [width, height] :
       {std::pair{1, 1}, {2, 1}, {1, 2}, {3, 2}, {4, 9}, {33, 5}, {7, 35}, {0, 3}, {3, 0}}) {
    for (const std::size_t radius : {1, 0, 2, 3, 4}) check(width, height, radius);
  }
}

TEST_CASE("convolve is right where tiles meet, at their corners too", "[answers]") {
  for (const std::size_t radius : {1, 0, 2, 3, 4}) check(131, 35, radius);
  check(64, 64, 1);
  check(260, 18, 2);
}

TEST_CASE("convolve needs no more than a float's alignment", "[answers]") {
  check(40, 6, 1, {1, 0});
  check(40, 6, 2, {0, 3});
}

TEST_CASE("convolve gives each of two waiting calls its own weights", "[answers]") {
  const Shape shape{{5, 4, 1}};
  Trial trial("{}, called twice with different weights and no wait between",
              Convolution::describe(shape));
  const std::array image{values_for(trial.random(), Convolution::length(shape))};
  const std::array in{trial.input("in", image[0])};
  const std::array filters{Convolution("first"), Convolution("second")};
  const std::array out{trial.output<float>("first_out", image[0].size()),
                       trial.output<float>("second_out", image[0].size())};
  trial.run([&](cudaStream_t stream) {
    for (const int k : {0, 1}) filters[k].call(in, out[k], shape, stream);
  });
  for (const int k : {0, 1})
    expect_none(filters[k].compare(out[k].name(), out[k].download(), image, shape));
}

TEST_CASE("convolve can be captured in a graph", "[answers][graph]") {
  for (const std::size_t radius : {1, 4}) check(12, 5, radius);
}

TEST_CASE("convolve's graph keeps its weights, whatever is called meanwhile", "[answers]") {
  const Shape shape{{5, 4, 1}};
  Trial trial("{}, in a graph that is launched after a call with other weights",
              Convolution::describe(shape));
  const std::array image{values_for(trial.random(), Convolution::length(shape))};
  const std::array in{trial.input("in", image[0])};
  const Array<float> out = trial.output<float>("out", image[0].size());
  const Convolution captured("first");
  const Convolution other("second");
  workbook::Handle<cudaGraph_t, cudaGraphDestroy> graph;
  workbook::Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable;
  trial.run([&](cudaStream_t stream) {
    captured.call(in, out, shape, stream);
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    workbook::convolve(in[0], out, 5, 4, captured.weights(shape).data(), 1, stream);
    CUDA_CHECK(cudaStreamEndCapture(stream, graph.address()));
    CUDA_CHECK(cudaGraphInstantiate(executable.address(), graph));
    other.call(in, out, shape, stream);
    CUDA_CHECK(cudaGraphLaunch(executable, stream));
  });
  const std::vector<float> actual = out.download();
  std::optional<Finding> finding = captured.compare(out.name(), actual, image, shape);
  if (finding && !other.compare(out.name(), actual, image, shape)) {
    finding = {own_topic::stale_weights,
               finding->text + ".\nThe graph has used the weights of the other call"};
  }
  expect_none(finding);
}

TEST_CASE("convolve filters an image of many tiles", "[answers][large]") {
  check(1028, 203, 1);
  for (const std::size_t radius : {2, 3, 4}) check(388, 101, radius);
}

TEST_CASE("convolve is right on every path, up to 32,768 pixels each way", "[answers][search]") {
  const auto cost = [](const Shape& shape) {
    const std::size_t side = Convolution::side(shape);
    // A tile costs as much when most of it is outside the image.
    return (shape.sides[0] + 64) * (shape.sides[1] + 8) * (8 + side * side);
  };
  search(search_for(Convolution(),
                    {.sides = {{1, longest_side, {36}}, {1, longest_side, {9}}, {0, 4, {1}}},
                     .misalignments = {{1, 0}, {0, 1}},
                     .is_capturable = true,
                     .cost = cost,
                     .limits = {{{longest_side, longest_side, 0}},
                                {{longest_side - 1, longest_side - 1, 1}},
                                {{longest_side, longest_side, 2}},
                                {{longest_side, 1 << 11, 4}}}}));
}

TEST_CASE("convolve filters more pixels than a card has threads", "[answers][gpu]") {
  for (const std::size_t radius : {0, 1, 2, 3, 4}) check(1540 + radius % 2, 1031, radius);
}

TEST_CASE("convolve makes each load serve several outputs", "[technique]") {
  constexpr std::size_t width = 512;
  constexpr std::size_t height = 64;
  const Activity activity = check(width, height, 4);
  const double loads =
      static_cast<double>(loaded_bytes(activity, "in")) / sizeof(float) / (width * height);
  expect_technique(
      loads <= 32,
      {own_topic::pixels_reloaded,
       fmt::format("each pixel is loaded from global memory {:.3g} times on average", loads),
       main_launch(activity).where});
  note_cost(activity);
}

TEST_CASE("convolve reaches a third of a copy's speed", "[speed]") {
  constexpr std::size_t width = 8192;
  Instance image(Convolution(), {{width, fitting(4096, 2 * width * sizeof(float)), 2}});
  const std::size_t bytes = image.expected.size() * sizeof(float);
  const auto timed_call = [&] {
    change_a_corner(image);
    image.check();
    return image.trial.seconds();
  };
  const auto copy = [&] {
    CUDA_CHECK(cudaMemcpyAsync(image.out, image.in[0], bytes, cudaMemcpyDeviceToDevice,
                               image.trial.stream()));
  };
  expect_speed(timed_call,
               {{"one CPU core", [&] { image.solve_on_cpu(); }}, {"a copy", copy, 0.33}},
               {1e-9 * least_bytes(image.problem, image.shape), "GB/s"});
}

TEST_CASE("convolve is right in ordinary cases", "[.ordinary]") {
  check(256, 64, 1);
  check(300, 100, 2);
}

TEST_CASE("convolve is profiled", "[.profile]") {
  const Shape shape{choose(
      {{"width", 8192, 1, longest_side}, {"height", 8192, 1, longest_side}, {"radius", 2, 0, 4}})};
  const std::size_t side = Convolution::side(shape);
  profile_problem(Convolution(), shape,
                  2 * static_cast<double>(Convolution::length(shape) * side * side));
}

TEST_CASE("convolve runs a chosen case", "[.run]") {
  const auto chosen =
      choose({{"width", 4, 0, longest_side}, {"height", 3, 0, longest_side}, {"radius", 1, 0, 4}});
  check(chosen[0], chosen[1], chosen[2]);
}
