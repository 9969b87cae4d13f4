// What does a wider window cost, with a tile and without one?
#include "chapters/ch06/lab/stencil.hpp"

namespace ch06 {
namespace {

using namespace lab;

void widen(const std::string& series, Method method) {
  const auto n = static_cast<int>(fitting(1 << 26, 2 * sizeof(float)));
  for (int radius = 1; radius <= workbook::most_smooth_radius; radius *= 2) {
    const Stencil vector(n, radius);
    record(series, radius, time((vector.*method)()));
  }
}

void baselines() {
  widen("no tile", &Stencil::smooth_directly);
  widen("a copy", &Stencil::copy);
  remark(say("The vector has {} floats.",
             {count(fitting(1 << 26, 2 * sizeof(float)))}));
}

Sentences finding(const Results& results) {
  Sentences sentences;
  for (const int radius : {1, workbook::most_smooth_radius}) {
    const double direct = results["no tile"].at(radius);
    sentences.push_back(
        say("At radius {}, the kernel with no tile takes {} times as long as "
            "a copy.",
            {count(radius), figure(direct / results["a copy"].at(radius))}));
    sentences.push_back(say("It takes {} times as long as smooth.",
                            {figure(direct / results["smooth"].at(radius))}));
  }
  return sentences;
}

const Lab experiment({.number = 1,
                      .name = "windows",
                      .title = "A moving average, with a tile and without",
                      .x = {"radius", Scale::log2},
                      .parts = {{"smooth",
                                 [] { widen("smooth", &Stencil::smooth); }},
                                {"no tile, and a copy", baselines}},
                      .finding = finding});

}  // namespace
}  // namespace ch06
