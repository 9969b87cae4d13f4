#include "common/course/judge/profile/bars.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/support/figures.hpp"

namespace tool {
namespace {

// The model is this near for most kernels, and nearer for those that DRAM limits.
constexpr double usual_error = 1.5;
constexpr double error_when_streaming = 1.25;

bool is_all_estimated(const ProfiledCall& call) {
  const auto is_known = [](const ProfiledLaunch& launch) {
    return launch.analysis && !launch.analysis->measurement.is_cut_short;
  };
  return !call.launches.empty() && !has_kind(call, profile::OperationRecord::Kind::library) &&
         std::ranges::all_of(call.launches, is_known);
}

double error_of(const ProfiledCall& call) {
  double error = error_when_streaming;
  for (const ProfiledLaunch& launch : call.launches) {
    if (!launch.analysis || launch.analysis->estimate.seconds <
                                0.2 * call.seconds / static_cast<double>(call.launches.size()))
      continue;
    const bool streams = launch.analysis->estimate.limit == profile::Limit::dram;
    error = std::max(error, (streams ? error_when_streaming : usual_error) +
                                launch.analysis->measurement.uncertainty);
  }
  return error;
}

}  // namespace

bool has_kind(const ProfiledCall& call, profile::OperationRecord::Kind kind) {
  return std::ranges::any_of(
      call.spans, [&](const profile::Span& span) { return span.operation.kind == kind; });
}

double share_of_card(const Profile& report, const ProfiledCall& call) {
  using enum profile::OperationRecord::Kind;
  if (call.minimum.bytes + call.minimum.operations == 0 || !is_all_estimated(call)) return 0;
  double least = profile::least_seconds(*report.gpu, call.minimum.bytes, call.minimum.operations);
  if (has_kind(call, to_device) && has_kind(call, to_host))
    least += call.minimum.bytes / report.gpu->pinned_bytes_per_second;
  return std::min(1.0, least / call.seconds);
}

std::string name_of(Outlook outlook) {
  constexpr std::array names{"likely-to-miss", "too-near-to-tell", "unknown", "likely-to-meet"};
  return names.at(static_cast<std::size_t>(outlook));
}

Outlook outlook_for(const Profile& report, const ProfiledCall& call, const profile::Bar& bar) {
  const double error = error_of(call);
  // No rival is quicker than the card allows.
  if (bar.rival_seconds == 0)
    return share_of_card(report, call) >= error * bar.share ? Outlook::likely_to_meet
                                                            : Outlook::unknown;
  const double allowed = bar.rival_seconds / bar.share;
  if (call.seconds > error * allowed) return Outlook::likely_to_miss;
  if (!is_all_estimated(call)) return Outlook::unknown;
  return error * call.seconds < allowed ? Outlook::likely_to_meet : Outlook::too_near;
}

std::string bar_text(const Profile& report, const ProfiledCall& call) {
  if (call.bars.empty()) return "";
  const profile::Bar bar = std::ranges::min(call.bars, {}, [&](const profile::Bar& each) {
    return std::pair(outlook_for(report, call, each), each.rival_seconds / each.share);
  });
  constexpr std::array openings{"Likely to miss the bar", "Too near the bar to tell",
                                "Only a GPU can tell whether it meets the bar",
                                "Likely to meet the bar"};
  return fmt::format("{}: {}the speed of {}{}.",
                     openings.at(static_cast<std::size_t>(outlook_for(report, call, bar))),
                     bar.share == 1 ? "" : fmt::format("{} times ", bar.share), bar.rival,
                     bar.rival_seconds > 0
                         ? ", which allows " + sys::duration(bar.rival_seconds / bar.share)
                         : "");
}

}  // namespace tool
