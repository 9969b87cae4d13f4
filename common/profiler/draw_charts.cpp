// Drawings that have axes.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "common/profiler/drawings.hpp"
#include "common/profiler/svg.hpp"
#include "common/support/figures.hpp"

namespace profile {
namespace {

struct LogAxis {
  int least;  // powers of ten
  int most;
  double from;  // in the drawing
  double to;

  double operator()(double value) const {
    return from + (to - from) * std::clamp((std::log10(value) - least) / (most - least), 0.0, 1.0);
  }
};

}  // namespace

std::string draw_roofline(const DeviceSpec& gpu, const Counts& counts, double seconds) {
  const double operations =
      counts.float_operations + counts.double_operations + counts.tensor_operations;
  if (operations == 0) return "";
  const Peaks peaks = peaks_of(gpu);
  const auto [peak, unit] =
      2 * counts.tensor_operations > operations   ? std::pair(peaks.tensor, "tensor cores")
      : 2 * counts.double_operations > operations ? std::pair(peaks.doubles, "doubles")
                                                  : std::pair(peaks.floats, "floats");
  const double rate = operations / seconds / 1e9;
  const double roof = peak / 1e9;
  const double slope = gpu.peak_bytes_per_second / 1e9;
  const LogAxis x{-2, 4, 76, Svg::width - 28};
  const LogAxis y{static_cast<int>(std::floor(std::log10(std::min(rate, slope / 100)))),
                  static_cast<int>(std::ceil(std::log10(2 * roof))), 230, 34};

  Svg svg;
  for (int power = x.least; power <= x.most; ++power) {
    svg.line(x(std::pow(10, power)), y.from, x(std::pow(10, power)), y.to, "faint");
    svg.text(x(std::pow(10, power)), y.from + 18, fmt::format("{:.8g}", std::pow(10, power)),
             "small middle");
  }
  for (int power = y.least; power <= y.most; ++power) {
    svg.line(x.from, y(std::pow(10, power)), x.to, y(std::pow(10, power)), "faint");
    svg.text(x.from - 6, y(std::pow(10, power)) + 4, fmt::format("{:.8g}", std::pow(10, power)),
             "small end");
  }
  svg.text(Svg::margin, 20, "GFLOP/s", "small");
  svg.text((x.from + x.to) / 2, y.from + 38, "Operations per byte of DRAM", "small middle");
  svg.line(x.from, y(slope / 100), x(roof / slope), y(roof), "thick");
  svg.line(x(roof / slope), y(roof), x.to, y(roof), "thick");
  svg.text(x.to, y(roof) - 7, fmt::format("{}, {}", gpu.name, unit), "small end");

  const double across = x(operations / std::max(1.0, counts.dram_bytes));
  const bool is_at_right = across > 0.7 * Svg::width;
  svg.dot(across, y(rate));
  svg.text(across + (is_at_right ? -10 : 10), std::min(y(rate) + 18, y.from - 6), "this kernel",
           is_at_right ? "bold end" : "bold");
  return svg.finish("The roofline", y.from + 50);
}

std::string draw_timeline(const std::vector<Span>& spans) {
  using Kind = OperationRecord::Kind;
  constexpr double left = 92;
  constexpr double right = Svg::width - Svg::margin;
  constexpr std::size_t most_spans = 2000;
  const std::span shown(spans.begin(), std::min(spans.size(), most_spans));
  std::map<std::uint64_t, double> rows;
  double last = 0;
  for (const Span& span : shown) {
    rows[span.operation.stream] = 0;
    last = std::max(last, span.end());
  }

  Svg svg;
  double top = 12;
  for (int number = 1; auto& [stream, y] : rows) {
    y = std::exchange(top, top + 28);
    svg.text(Svg::margin, y + 16, stream == 0 ? "default" : fmt::format("stream {}", number++),
             "small");
  }
  const auto style_of = [](Kind kind) {
    return kind == Kind::kernel                               ? "a"
           : kind == Kind::to_device || kind == Kind::to_host ? "b"
                                                              : "c";
  };
  for (const Span& span : shown) {
    if (span.seconds == 0) continue;
    svg.box(left + (right - left) * span.start / last, rows[span.operation.stream],
            std::max(0.6, (right - left) * span.seconds / last), 22, style_of(span.operation.kind),
            span.operation.name + ", " + sys::duration(span.seconds));
  }
  svg.line(left, top, right, top);
  svg.text(left, top + 16, "0", "small");
  svg.text(right, top + 16,
           sys::duration(last) + (shown.size() < spans.size() ? ", and it goes on" : ""),
           "small end");
  for (const auto& [x, kind, words] :
       {std::tuple(left, Kind::kernel, "kernel"),
        std::tuple(left + 84, Kind::to_host, "copy to or from the host"),
        std::tuple(left + 280, Kind::on_device, "other")}) {
    svg.box(x, top + 28, 14, 14, style_of(kind));
    svg.text(x + 20, top + 40, words, "small");
  }
  return svg.finish("The timeline of streams", top + 54);
}

}  // namespace profile
