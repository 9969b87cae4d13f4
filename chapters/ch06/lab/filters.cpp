// How long can a convolution stay as fast as a copy, as its square grows?
#include "chapters/ch06/lab/stencil.hpp"

namespace ch06 {
namespace {

using namespace lab;

constexpr int most_radius = workbook::most_convolve_radius;

void widen(const std::string& series, Method method) {
  const int side = fitting_side(8192);
  for (int radius = 1; radius <= most_radius; ++radius) {
    const Stencil image(side, side, radius);
    record(series, 2 * radius + 1, time((image.*method)()));
  }
}

void baselines() {
  widen("a thread a pixel", &Stencil::convolve_directly);
  widen("a copy", &Stencil::copy);
  remark(say("The image is {} pixels wide and high.",
             {count(fitting_side(8192))}));
}

void library() {
  if (!has_npp()) throw Skipped("it is not installed");
  widen("NPP", &Stencil::convolve_by_npp);
}

Sentences finding(const Results& results) {
  Sentences sentences;
  for (const char* series : {"a thread a pixel", "convolve", "NPP"}) {
    const Series ratios = results[series] / results["a copy"];
    sentences.push_back(
        say("From 3 × 3 to 9 × 9, {} goes from {} to {} times as long as a "
            "copy.",
            {series, figure(ratios.at(3)), figure(ratios.at(9))}));
  }
  return sentences;
}

const Lab experiment({.number = 2,
                      .name = "filters",
                      .title = "Convolution, against the size of the square",
                      .x = {"side of the square"},
                      .parts = {{"convolve",
                                 [] { widen("convolve", &Stencil::convolve); }},
                                {"a thread a pixel, and a copy", baselines},
                                {"NPP", library}},
                      .finding = finding});

}  // namespace
}  // namespace ch06
