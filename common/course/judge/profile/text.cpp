#include "common/course/judge/profile/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/course/judge/lessons.hpp"
#include "common/support/excerpts.hpp"
#include "common/support/figures.hpp"

namespace tool {
namespace {

using Kind = profile::OperationRecord::Kind;

constexpr std::size_t most_advice = 4;

bool has_kind(const ProfiledCall& call, Kind kind) {
  return std::ranges::any_of(
      call.spans, [&](const profile::Span& span) { return span.operation.kind == kind; });
}

// 0 if the call's minimum is unknown, or if some of its time is.
double share_of_card(const Profile& report, const ProfiledCall& call) {
  const auto is_known = [](const ProfiledLaunch& launch) {
    return launch.analysis && !launch.analysis->measurement.is_cut_short;
  };
  if (call.minimum.bytes + call.minimum.operations == 0 || call.launches.empty() ||
      has_kind(call, Kind::library) || !std::ranges::all_of(call.launches, is_known))
    return 0;
  const bool crosses = has_kind(call, Kind::to_device) && has_kind(call, Kind::to_host);
  double least = profile::least_seconds(*report.gpu, call.minimum.bytes, call.minimum.operations);
  if (crosses) least += call.minimum.bytes / report.gpu->pinned_bytes_per_second;
  return std::min(1.0, least / call.seconds);
}

std::string percent(double share) {
  return share < 0.001 ? "under 0.1%" : fmt::format("{:.{}f}%", 100 * share, share < 0.1 ? 1 : 0);
}

std::string place_of(const Location& location) {
  return fmt::format("{}:{}   {}", location.file, location.line,
                     sys::first_lines(location.code, 1));
}

std::string launch_text(const Catalog& catalog, const Profile& report, const LaunchGroup& group) {
  const ProfiledLaunch& launch = *group.first;
  std::string text = fmt::format("{}: {}\n", spelling_of(launch.operation), time_of(report, group));
  if (!launch.analysis) return text;
  const Analysis& analysis = *launch.analysis;
  text += "  " + analysis.limit + '\n';
  if (!analysis.lines.empty() && analysis.estimate.limit != profile::Limit::launch)
    text += fmt::format("  Costliest line, with {}:\n    {}\n", percent(analysis.lines[0].share),
                        place_of(analysis.lines[0].location));
  for (const profile::Advice& advice :
       std::span(analysis.advice).first(std::min(most_advice, analysis.advice.size()))) {
    text += fmt::format("  Try: {}\n    {}\n    {} Read: {}.\n", advice.text,
                        place_of(analysis.lines[advice.line].location), gain_of(advice),
                        first_section_on(catalog, advice.name));
  }
  if (analysis.advice.empty()) text += "  The model sees nothing else that would gain a tenth.\n";
  text += '\n';
  for (const Metric& metric : metrics_of(*report.gpu, launch))
    text += fmt::format("    {:<30}{}\n", metric.name, metric.text);
  if (const std::string note = sampling_note(launch); !note.empty()) text += "  " + note + '\n';
  return text;
}

}  // namespace

std::string heading_of(const Profile& report) {
  return fmt::format("Estimates for {} on the {}{}.", report.subject, report.gpu->name,
                     report.gpu->is_measured ? "" : ", which is known only from its data sheet");
}

std::string time_of(const Profile& report, const LaunchGroup& group) {
  const Analysis* analysis = group.first->analysis.get();
  std::string text = analysis == nullptr
                         ? "no estimate, because no sample of its blocks could finish"
                         : (analysis->measurement.is_cut_short ? "more than " : "about ") +
                               sys::duration(analysis->estimate.seconds);
  if (group.count > 1)
    text += fmt::format(", {} times", sys::amount(static_cast<double>(group.count)));
  if (group.measured_seconds > 0)
    text += fmt::format(" (measured here, on the {}: {})", report.measured_on,
                        sys::duration(group.measured_seconds));
  return text;
}

std::string total_of(const Profile& report, const ProfiledCall& call) {
  const double share = share_of_card(report, call);
  std::string text = call.launches.empty() ? "No kernel of yours is launched. " : "";
  if (has_kind(call, Kind::library)) return text + "A library's work is not estimated.";
  return text +
         fmt::format(
             "In all, with copies and fills: about {}{}.", sys::duration(call.seconds),
             share > 0 ? ", or " + percent(share) + " of the speed that the card could reach" : "");
}

std::string gain_of(const profile::Advice& advice) {
  return fmt::format("Up to {} times as fast.", advice.speed_up < 10
                                                    ? fmt::format("{:.1f}", advice.speed_up)
                                                    : sys::amount(advice.speed_up));
}

std::string profile_text(const Catalog& catalog, const Profile& report) {
  std::string text = heading_of(report) + '\n';
  for (const ProfiledCall& call : report.calls) {
    if (!call.description.empty()) text += "\nWith " + call.description + ":\n";
    for (const LaunchGroup& group : groups_of(call))
      text += '\n' + launch_text(catalog, report, group);
    text += '\n' + total_of(report, call) + '\n';
  }
  return sys::printable(text);
}

std::string profile_summary(const Profile& report) {
  const ProfiledCall* worst = nullptr;
  for (const ProfiledCall& call : report.calls) {
    const double share = share_of_card(report, call);
    if (share > 0 && (worst == nullptr || share < share_of_card(report, *worst))) worst = &call;
  }
  if (worst == nullptr) return "";
  const profile::Span& longest =
      *std::ranges::max_element(worst->spans, {}, &profile::Span::seconds);
  const auto launch =
      std::ranges::find(worst->launches, longest.operation.id,
                        [](const ProfiledLaunch& each) { return each.operation.id; });
  return fmt::format(
      "Estimate, which earns no points: {} of the speed that an {} could reach, with {}.\n{} More: "
      "./workbook profile {}",
      percent(share_of_card(report, *worst)), report.gpu->name, worst->description,
      launch != worst->launches.end() ? launch->analysis->limit
                                      : longest.operation.name + " takes longer than any kernel.",
      report.subject);
}

}  // namespace tool
