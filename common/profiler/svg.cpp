#include "common/profiler/svg.hpp"

#include <fmt/format.h>

namespace profile {
namespace {

constexpr std::string_view styles = R"(
.drawing{--paper:#fff;--ink:#22272e;--line:#768390;--plain:#eef1f4;--a:#8fc1f5;--b:#fbc67c;--c:#9bdba8;--bad:#c4302b}
@media (prefers-color-scheme:dark){.drawing{--paper:#1c1d1f;--ink:#e3e7eb;--line:#8b96a3;--plain:#2d3136;--a:#2b66a1;--b:#96601a;--c:#2b7a47;--bad:#ff8b85}}
.drawing text{font:15px system-ui,sans-serif;fill:var(--ink)}
.drawing rect,.drawing path{stroke:var(--line);stroke-width:.6;fill:none}
.drawing .paper{fill:var(--paper);stroke:none}.drawing .plain{fill:var(--plain)}
.drawing .a{fill:var(--a)}.drawing .b{fill:var(--b)}.drawing .c{fill:var(--c)}.drawing .bare{stroke:none}
.drawing .middle{text-anchor:middle}.drawing .end{text-anchor:end}.drawing .bold{font-weight:600}.drawing .small{font-size:13px}
.drawing .thick{stroke:var(--ink);stroke-width:2}.drawing .faint{opacity:.35}.drawing circle{fill:var(--bad)}
)";

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const bool is_markup = c == '&' || c == '<' || c == '>' || c == '"';
    result += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return result;
}

void Svg::box(double x, double y, double box_width, double height, std::string_view style,
              std::string_view tip) {
  elements_ +=
      fmt::format(R"(<rect x="{:.5g}" y="{:.5g}" width="{:.4g}" height="{:.4g}" class="{}")", x, y,
                  box_width, height, style);
  elements_ += tip.empty() ? "/>\n" : "><title>" + escaped(tip) + "</title></rect>\n";
}

void Svg::line(double x1, double y1, double x2, double y2, std::string_view style) {
  elements_ += fmt::format("<path d=\"M{:.5g} {:.5g}L{:.5g} {:.5g}\" class=\"{}\"/>\n", x1, y1, x2,
                           y2, style);
}

void Svg::dot(double x, double y) {
  elements_ += fmt::format("<circle cx=\"{:.5g}\" cy=\"{:.5g}\" r=\"6\"/>\n", x, y);
}

void Svg::text(double x, double y, std::string_view words, std::string_view style) {
  elements_ += fmt::format("<text x=\"{:.5g}\" y=\"{:.5g}\" class=\"{}\">{}</text>\n", x, y, style,
                           escaped(words));
}

std::string Svg::finish(std::string_view title, double height) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="drawing" viewBox="0 0 {0} {1}" width="{2}" height="{3}" role="img">
<title>{4}</title>
<style>{5}</style>
<rect class="paper" width="{0}" height="{1}" rx="8"/>
{6}</svg>
)",
      width, height, 1.25 * width, 1.25 * height, escaped(title), styles, elements_);
}

}  // namespace profile
