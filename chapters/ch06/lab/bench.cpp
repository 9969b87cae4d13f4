#include "chapters/ch06/lab/stencil.hpp"

namespace ch06 {
namespace {

using namespace lab;

// `trim` takes that many pixels off each side, to make the image ragged.
Comparison beside_npp(int radius, int trim) {
  const int side = fitting_side(1 << 14) - trim;
  const Stencil image(side, side, radius);
  const std::string square = count(2 * radius + 1);
  const std::string work = say("{} × {} floats, {} × {} weights",
                               {count(side), count(side), square, square});
  const std::string peer = "nppiFilterBorder";
  if (has_npp()) {
    return compare(work, image.convolve(), peer, image.convolve_by_npp(),
                   image.needs());
  }
  return {.work = work,
          .peer = peer,
          .our_time = time(image.convolve()),
          .peer_time = {},
          .floor = floor_of(image.needs()),
          .note = "NPP was not timed: it is not installed."};
}

BenchRow row(int radius, int trim, double target) {
  return {"convolve", target, [=] { return beside_npp(radius, trim); }};
}

const Bench rows{row(1, 0, 1.1), row(2, 0, 1.3), row(4, 0, 5),
                 row(1, 3, 1.1), row(2, 3, 1.3), row(4, 3, 5)};

}  // namespace
}  // namespace ch06
