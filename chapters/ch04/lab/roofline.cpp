// From tall and thin to short and wide: is memory the limit, or arithmetic?
#include <algorithm>

#include "chapters/ch04/lab/sweeps.hpp"

namespace ch04 {
namespace {

using namespace lab;

std::vector<Shape> large_shapes() {
  return {{1 << 26, 3},   {1 << 24, 8},    {1 << 22, 32},
          {1 << 20, 128}, {1 << 16, 1024}, {1 << 14, 4096}};
}

std::vector<Shape> all_shapes() {
  std::vector<Shape> shapes = large_shapes();
  shapes.insert(shapes.begin(), {1000, 3});
  return shapes;
}

void by_name(const std::string& series, Shape shape, const Timing& timing) {
  record(series, shape.name(), timing);
}

void floors() {
  for (const Shape wanted : all_shapes()) {
    const Shape shape = wanted.fitted();
    record("floor", shape.name(), floor_of(shape.needs()).seconds);
  }
}

Sentences shapes_finding(const Results& results) {
  const Series ratios = results["cublasSsyrk"] / results["cublasSgemm"];
  const Series above = results["fast_gram"] / results["floor"];
  return {say("cublasSsyrk has half the work of cublasSgemm, and takes {} "
              "times as long at {}, but {} times as long at {}.",
              {figure(ratios.lowest().value), ratios.lowest().name,
               figure(ratios.highest().value), ratios.highest().name}),
          say("fast_gram comes closest to the floor (the least possible time) "
              "at {}, where it takes {} times as long.",
              {above.lowest().name, figure(above.lowest().value)})};
}

// Only the arithmetic that the answer needs is counted, so a way that computes
// both triangles can reach half of the roof at most.
void by_intensity(const std::string& series, Shape shape,
                  const Timing& timing) {
  const Needs needs = shape.needs();
  record(series, {needs.flops / needs.bytes, shape.name()},
         needs.flops / timing.median / 1e12, timing.spread);
}

void roof() {
  const double bytes = limits().bytes_per_second;
  const double flops = limits().flops_per_second;
  record("roof", {flops / bytes, "the ridge"}, flops / 1e12);
  for (const Shape wanted : large_shapes()) {
    const Shape shape = wanted.fitted();
    const double intensity = shape.needs().flops / shape.needs().bytes;
    record("roof", {intensity, shape.name()},
           std::min(flops, intensity * bytes) / 1e12);
  }
}

Sentences roofline_finding(const Results& results) {
  const Point ridge = results["roof"].first();
  Sentences sentences{
      say("This card does {} TFLOP/s and moves {} GB/s, so below {} FLOPs per "
          "byte, memory is the limit. Above that, arithmetic is the limit.",
          {figure(ridge.value), figure(1e3 * ridge.value / ridge.x),
           figure(ridge.x)})};
  for (const char* exercise : {"tall_gram", "fast_gram"}) {
    const Point best = (results[exercise] / results["roof"]).highest();
    sentences.push_back(say("{} reaches {}% of the roof, at {}.",
                            {exercise, figure(100 * best.value), best.name}));
  }
  return sentences;
}

constexpr Sweep times{all_shapes, by_name};
constexpr Sweep rates{large_shapes, by_intensity};

const Lab shapes({.number = 5,
                  .name = "shapes",
                  .title = "XᵀX, from tall and thin to short and wide",
                  .plot = Plot::bars,
                  .x = {"cases × variables"},
                  .parts = {times.cublas(true),
                            times.naive_gram(),
                            times.tall_gram(),
                            times.fast_gram(),
                            {"floor", floors}},
                  .finding = shapes_finding});

const Lab roofline({.number = 6,
                    .name = "roofline",
                    .title = "The roofline of XᵀX",
                    .plot = Plot::points,
                    .x = {"FLOPs per byte", Scale::log2},
                    .value = {"TFLOP/s", Scale::log10},
                    .parts = {{"roof", roof},
                              rates.tiled_gram(),
                              rates.tall_gram(),
                              rates.fast_gram(),
                              rates.cublas(false)},
                    .finding = roofline_finding});

}  // namespace
}  // namespace ch04
