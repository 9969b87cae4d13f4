// Look at the numbers themselves: a line, an image, and a slice of a cube.
#include "chapters/ch05/lab/grids.hpp"
#include "chapters/ch05/lab/host_api.hpp"

namespace ch05 {
namespace {

using namespace lab;

template <typename T>
void line() {
  const DeviceBuffer<T> out(200);
  run_verified(host_uniform_task(out.data(), out.size()));
  const std::vector<T> values = to_host(out.data(), out.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    record("values", i, values[i]);
  }
}

// The middle layer of an array, which for two dimensions is the only one.
template <typename T, unsigned depth>
void image() {
  constexpr Extent extent{48, 24, depth};
  const DeviceBuffer<T> out(extent.elements());
  const GridFiller filler(extent);
  run_verified(
      any_uniform(out.data(), out.size(), [&] { filler.fill(out.data()); }));
  const std::size_t layer = std::size_t{extent.width} * extent.height;
  const std::vector<T> values = to_host(out.data() + depth / 2 * layer, layer);
  record_image("values", {values.begin(), values.end()}, extent.width);
}

Sentences finding(const Results& results) {
  const Series values = results["values"];
  return {
      say("These {} values run from {} to {}, with a mean of {}. Clusters are "
          "normal; stripes or repeats would show a bug.",
          {count(values.points.size()), figure(values.lowest().value),
           figure(values.highest().value), figure(values.mean())})};
}

template <unsigned depth>
Experiment picture(int number, const char* name, const char* title) {
  return {.number = number,
          .name = name,
          .title = title,
          .plot = Plot::images,
          .x = {"x"},
          .y = {"y"},
          .value = {"value"},
          .parts = {{"XORWOW",
                     in_precision(image<float, depth>, image<double, depth>)}},
          .finding = finding};
}

const Lab in_1d({.number = 4,
                 .name = "numbers_1d",
                 .title = "A 1-D array of uniform values",
                 .x = {"index"},
                 .value = {"value"},
                 .parts = {{"host_uniform",
                            in_precision(line<float>, line<double>)}},
                 .finding = finding});
const Lab in_2d(picture<1>(5, "numbers_2d", "A 2-D array of uniform values"));
const Lab in_3d(picture<4>(6, "numbers_3d", "Layer z = 2 of a 3-D array"));

}  // namespace
}  // namespace ch05
