#include "common/course/judge/profile/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/course/judge/lessons.hpp"
#include "common/course/judge/profile/bars.hpp"
#include "common/support/excerpts.hpp"
#include "common/support/figures.hpp"

namespace tool {
namespace {

using Kind = profile::OperationRecord::Kind;

constexpr std::size_t most_advice = 4;

std::string beside_earlier(double seconds, double earlier) {
  const double ratio = std::max(seconds / earlier, earlier / seconds);
  return fmt::format("{}, so {}", sys::duration(earlier),
                     ratio < 1.03 ? "about the same now"
                                  : fmt::format("{} times as {} now", sys::figure(ratio),
                                                seconds < earlier ? "fast" : "slow"));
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
  if (const std::string change = change_in(report, launch); !change.empty())
    text += "  " + change + '\n';
  if (!analysis.lines.empty() && analysis.estimate.limit != profile::Limit::launch)
    text += fmt::format("  Costliest line, with {}:\n    {}\n", percent(analysis.lines[0].share),
                        place_of(analysis.lines[0].location));
  for (const profile::Advice& advice :
       std::span(analysis.advice).first(std::min(most_advice, analysis.advice.size()))) {
    text += fmt::format("  Try: {}\n    {}\n    {} Read: {}.\n", advice.text,
                        place_of(analysis.lines[advice.line].location), gain_of(advice),
                        first_section_on(catalog, advice.topic));
  }
  if (analysis.advice.empty())
    text += "  The model finds no other change that would gain 10% or more.\n";
  text += '\n';
  for (const Metric& metric : metrics_of(*report.gpu, launch))
    text +=
        fmt::format("    {:<30}{}{}\n", metric.name,
                    launch.earlier ? fmt::format("{:>14} -> ", metric.before) : "", metric.text);
  if (const std::string timeline = timeline_text(analysis); !timeline.empty())
    text += '\n' + timeline;
  if (const std::string note = sampling_note(launch); !note.empty()) text += "  " + note + '\n';
  return text;
}

}  // namespace

std::string timeline_text(const Analysis& analysis) {
  const profile::BlockTimeline& timeline = analysis.measurement.timeline;
  if (timeline.tracks.empty()) return "";
  std::string text =
      fmt::format("  The first {} of one block's {} cycles, where # is work and . is a wait:\n",
                  sys::amount(timeline.cycles_shown), sys::amount(timeline.cycles));
  std::string waits;
  for (const profile::Track& track : timeline.tracks) {
    text += fmt::format("    {:<18}|{}| works {:.0f}%\n", track.name, track.picture,
                        100 * track.working);
    const auto places = analysis.places.find(track.name);
    if (track.waiting < 0.05 || places == analysis.places.end() || places->second.empty()) continue;
    waits += fmt::format("    {} waits {} of the time, longest at\n      {}\n", track.name,
                         percent(track.waiting), place_of(places->second[0]));
    if (places->second.size() > 1)
      waits += "        called from " + place_of(places->second[1]) + '\n';
  }
  return text + waits;
}

std::string heading_of(const Profile& report) {
  return fmt::format("Estimates for {} on the {}{}.{}", report.subject, report.gpu->name,
                     report.gpu->is_measured ? "" : ", which is known only from its data sheet",
                     report.cache == CacheState::cold ? " Each launch finds the L2 cache empty."
                     : report.cache == CacheState::warm
                         ? " Each launch finds the L2 cache warm from an identical launch."
                         : "");
}

bool lacks_estimate(const ProfiledCall& call) {
  return std::ranges::any_of(call.launches,
                             [](const ProfiledLaunch& launch) { return !launch.analysis; });
}

std::string time_of(const ProfiledCall& call) {
  if (lacks_estimate(call)) return "no estimate, because a kernel has none";
  const bool is_cut_short = std::ranges::any_of(call.launches, [](const ProfiledLaunch& launch) {
    return launch.analysis->measurement.is_cut_short;
  });
  return (is_cut_short ? "more than " : "about ") + sys::duration(call.seconds);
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
  text += has_kind(call, Kind::library)
              ? "A library's work is not estimated."
              : fmt::format(
                    "In all, with copies and fills: {}{}.", time_of(call),
                    share > 0 ? ", or " + percent(share) + " of the speed that the card could reach"
                              : "");
  if (!call.bars.empty()) text += '\n' + bar_text(report, call);
  if (report.compared_with.empty()) return text;
  double of_kernels = 0;
  for (const ProfiledLaunch& launch : call.launches)
    of_kernels += launch.analysis ? launch.analysis->estimate.seconds : 0;
  if (call.earlier_seconds == 0 || of_kernels == 0)
    return text +
           fmt::format("\n{} has no estimate to compare with this case.", report.compared_with);
  return text + fmt::format("\nThe kernels take {}. In {} they took {}.", sys::duration(of_kernels),
                            report.compared_with, beside_earlier(of_kernels, call.earlier_seconds));
}

std::string change_in(const Profile& report, const ProfiledLaunch& launch) {
  if (!launch.earlier || launch.earlier->seconds == 0) return "";
  return fmt::format("In {}, {} took {}. {}", report.compared_with, launch.earlier->kernel,
                     beside_earlier(launch.analysis->estimate.seconds, launch.earlier->seconds),
                     launch.earlier->limit == launch.analysis->limit
                         ? "The limit was the same."
                         : "The limit was \"" + launch.earlier->limit + '"');
}

std::string gain_of(const profile::Advice& advice) {
  return fmt::format(
      "Up to {} times as fast, and then the limit is {}.",
      advice.speed_up < 10 ? fmt::format("{:.1f}", advice.speed_up) : sys::amount(advice.speed_up),
      noun_for(advice.next_limit));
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
  std::string text;
  const ProfiledCall* worst = nullptr;
  for (const ProfiledCall& call : report.calls) {
    const double share = share_of_card(report, call);
    if (call.launches.empty() || (share == 0 && call.bars.empty())) continue;
    text += fmt::format(
        "  With {}: {}{}.\n", call.description,
        has_kind(call, Kind::library) ? "a library's work is not estimated" : time_of(call),
        share > 0 ? ", or " + percent(share) + " of the card's speed" : "");
    if (!call.bars.empty()) text += "    " + bar_text(report, call) + '\n';
    if (lacks_estimate(call)) continue;
    if (worst == nullptr || share < share_of_card(report, *worst)) worst = &call;
  }
  if (worst == nullptr) return "";
  const profile::Span& longest =
      *std::ranges::max_element(worst->spans, {}, &profile::Span::seconds);
  const auto launch =
      std::ranges::find(worst->launches, longest.operation.id,
                        [](const ProfiledLaunch& each) { return each.operation.id; });
  const bool is_kernel = launch != worst->launches.end() && launch->analysis;
  const std::string limit =
      4 * longest.seconds < worst->seconds
          ? fmt::format("The time is spread over {} launches, and the longest takes only {}.",
                        worst->launches.size(), sys::duration(longest.seconds))
      : is_kernel ? launch->analysis->limit
                  : longest.operation.name + " takes longer than any kernel.";
  return fmt::format(
      "Estimate, which earns no points, for an {}:\n{}  {}{}\n  More: ./workbook profile {}",
      report.gpu->name, text, report.calls.size() > 1 ? "In the weakest case: " : "", limit,
      report.subject);
}

}  // namespace tool
