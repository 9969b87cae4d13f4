// A profile as one page, which has no script and loads nothing.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/cli/profile/files.hpp"
#include "common/course/judge/lessons.hpp"
#include "common/profiler/drawings.hpp"
#include "common/profiler/svg.hpp"

namespace tool {
namespace {

using profile::escaped;

constexpr int lines_of_context = 3;

std::string element(const char* tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string figure(const std::string& drawing, const std::string& caption) {
  return drawing.empty() ? ""
                         : "<figure>" + drawing + element("figcaption", caption) + "</figure>\n";
}

// A line's code, which opens to show what it was compiled to.
std::string code_of(const std::string& code, const CostlyLine& line) {
  const auto column = [](const char* title, const auto& instructions) {
    if (instructions.empty()) return std::string();
    return fmt::format("<div><h5>{}</h5>{}</div>", title,
                       element("pre", fmt::to_string(fmt::join(instructions, "\n"))));
  };
  return "<details>" + element("summary", code) + "<div class=\"compiled\">" +
         column("PTX that ran", line.ptx | std::views::values) + column("SASS", line.sass) +
         "</div></details>";
}

// The lines that the kernel ran, and those around them.
std::string listing(const std::string& file, const std::string& source, const Analysis& analysis) {
  std::map<int, const CostlyLine*> lines;
  for (const CostlyLine& line : analysis.lines) {
    if (line.location.file == file) lines[line.location.line] = &line;
  }
  if (lines.empty()) return "";
  std::string rows;
  bool is_in_gap = true;
  for (int number = 0; const std::string& code : sys::lines_of(source)) {
    const auto near = lines.lower_bound(++number - lines_of_context);
    const bool is_far = near == lines.end() || near->first > number + lines_of_context;
    if (!std::exchange(is_in_gap, is_far) && is_far && near != lines.end())
      rows += "<tr><td><td><td>⋮\n";
    if (is_far) continue;
    const double percent = lines.contains(number) ? 100 * lines[number]->share : 0;
    rows += fmt::format("<tr style=\"--share:{:.0f}%\"><td>{}<td>{}<td>{}</td>\n", percent,
                        percent >= 0.5 ? fmt::format("{:.0f}%", percent) : "", number,
                        lines.contains(number) ? code_of(code, *lines[number]) : escaped(code));
  }
  return element("h4", file) + "<div class=\"source\"><table>\n" + rows + "</table></div>\n";
}

// That of the first trouble with memory, or else that of the costliest line which has one.
std::string request_figure(const Analysis& analysis) {
  auto line = std::ranges::find_if(
      analysis.lines, [](const CostlyLine& each) { return !each.request.offsets.empty(); });
  const auto trouble = std::ranges::find_if(analysis.advice, [](const profile::Advice& advice) {
    return advice.topic == "uncoalesced" || advice.topic == "bank-conflict";
  });
  if (trouble != analysis.advice.end())
    line = analysis.lines.begin() + static_cast<std::ptrdiff_t>(trouble->line);
  if (line == analysis.lines.end()) return "";
  return figure(
      draw_request(line->request),
      fmt::format("One warp's request to {} memory at line {}, with {} bytes for each lane.",
                  line->request.is_shared ? "shared" : "global", line->location.line,
                  line->request.width));
}

std::string launch_section(const Catalog& catalog, const Profile& report,
                           const LaunchGroup& group) {
  const ProfiledLaunch& launch = *group.first;
  std::string html =
      fmt::format("<h3><code>{}</code>: {}</h3>\n", escaped(spelling_of(launch.operation)),
                  escaped(time_of(report, group)));
  if (!launch.analysis) return html;
  const Analysis& analysis = *launch.analysis;
  html += "<p class=\"limit\">" + escaped(analysis.limit) + "</p>\n";
  if (launch.earlier) html += element("p", change_in(report, launch));
  html += "<ul>\n";
  for (const profile::Advice& advice : analysis.advice) {
    html += element(
        "li", fmt::format("Line {}: {} {} Read: {}.", analysis.lines[advice.line].location.line,
                          advice.text, gain_of(advice), first_section_on(catalog, advice.topic)));
  }
  html += "</ul>\n";
  if (const std::string timeline = timeline_text(analysis); !timeline.empty())
    html += element("pre", timeline);
  for (const auto& [file, source] : report.sources) html += listing(file, source, analysis);
  html += "<div class=\"figures\">\n" + request_figure(analysis) +
          figure(draw_roofline(*report.gpu, analysis.workload.counts, analysis.estimate.seconds),
                 "No kernel can be above the roofline. Under its sloping part, memory bandwidth is "
                 "the limit.") +
          "<div>" +
          figure(profile::draw_occupancy(analysis.workload.occupancy),
                 fmt::format("The occupancy is limited by {}.",
                             analysis.workload.occupancy.limited_by)) +
          "</div><table class=\"metrics\">\n";
  if (launch.earlier) html += "<tr><td><th>Before<th>Now\n";
  for (const Metric& metric : metrics_of(*report.gpu, launch)) {
    html += "<tr>" + element("th", metric.name) +
            (launch.earlier ? element("td", metric.before) : "") + element("td", metric.text);
  }
  return html + "</table></div>\n" + element("p", sampling_note(launch));
}

}  // namespace

std::string profile_page(const Catalog& catalog, const Profile& report) {
  std::string html =
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n" +
      element("title", "Profile of " + report.subject) + "<style>\n" +
      sys::read_file(catalog.root / "common/cli/profile/page.css") + "</style>\n" +
      element("h1", "Profile of " + report.subject) +
      element("p", heading_of(report) + " Click a line of code to see what it is compiled to.");
  for (const ProfiledCall& call : report.calls) {
    html += element("h2", call.description.empty() ? "The program" : "With " + call.description);
    if (call.seconds > 0) html += figure(draw_timeline(call.spans), total_of(report, call));
    for (const LaunchGroup& group : groups_of(call)) html += launch_section(catalog, report, group);
  }
  return html + "</html>\n";
}

}  // namespace tool
