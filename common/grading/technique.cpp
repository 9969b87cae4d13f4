#include "common/grading/technique.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "common/grading/report.hpp"

namespace grading {
namespace {

using sim::AccessSite;

struct Total {
  double requests = 0;
  double bytes = 0;
  double cost = 0;
  double ideal = 0;
  AccessSite most_wasteful = {};
  AccessSite busiest = {};
};

Total total(const Activity& activity, const std::function<bool(const AccessSite&)>& wanted) {
  Total sum;
  for (const AccessSite& site : activity.sites) {
    if (!wanted(site)) continue;
    sum.requests += static_cast<double>(site.requests);
    sum.bytes += static_cast<double>(site.lanes * site.width);
    sum.cost += static_cast<double>(site.cost);
    sum.ideal += static_cast<double>(site.ideal);
    const AccessSite& worst = sum.most_wasteful;
    if (site.cost - site.ideal >= worst.cost - worst.ideal) sum.most_wasteful = site;
    if (site.lanes >= sum.busiest.lanes) sum.busiest = site;
  }
  return sum;
}

double each(std::uint64_t count, const AccessSite& site) {
  return static_cast<double>(count) /
         static_cast<double>(std::max<std::uint64_t>(site.requests, 1));
}

const char* verb(const AccessSite& site) { return site.is_store ? "writes" : "reads"; }

}  // namespace

std::uint64_t calls_to(const Activity& activity, const std::string& function) {
  const auto found = activity.calls.find(function);
  return found == activity.calls.end() ? 0 : found->second;
}

bool is_same_work(const Activity& first, const Activity& second, const std::string& output) {
  const auto is_alike = [](const Launch& a, const Launch& b) {
    return std::max(a.steps, b.steps) < 100 ||
           std::tie(a.kernel, a.blocks, a.block_size, a.arguments) ==
               std::tie(b.kernel, b.blocks, b.block_size, b.arguments);
  };
  // Otherwise a kernel could learn of the difference from memory.
  const auto has_only_arguments = [&](const Activity& call) {
    const std::uint64_t to_output =
        call.buffers.contains(output) ? call.buffers.at(output).bytes_written : 0;
    return call.to_device.count == 0 && !call.has_host_written && call.bytes_written == to_output;
  };
  const bool has_run =
      std::ranges::none_of(first.launches, [](const Launch& launch) { return launch.steps == 0; });
  return !first.launches.empty() && has_run && has_only_arguments(first) &&
         has_only_arguments(second) &&
         std::ranges::equal(first.launches, second.launches, is_alike);
}

const Launch& main_launch(const Activity& activity) {
  expect(!activity.launches.empty(), {topic::cpu_work, "no kernel runs"});
  return *std::ranges::max_element(activity.launches, {}, [](const Launch& launch) {
    return launch.blocks * launch.block_size;
  });
}

void expect_at_most(double value, double most, const std::string& topic,
                    fmt::format_string<double&> text, const sim::Trace& where) {
  expect_technique(value <= most, {topic, fmt::format(text, value), where});
}

void expect_one_launch(const Activity& activity, const std::string& topic) {
  expect_at_most(static_cast<double>(activity.launches.size()), 1, topic,
                 "there are {} launches, but one is enough", main_launch(activity).where);
}

void expect_several_blocks(const Activity& activity, const std::string& topic) {
  const sim::Trace& where = main_launch(activity).where;
  expect_technique(
      std::ranges::max(activity.launches, {}, &Launch::blocks).blocks > 1,
      {topic, "no launch has more than one block, so most of the card is idle", where});
}

void expect_block_size(const Activity& activity, std::size_t block_size) {
  const Launch& launch = main_launch(activity);
  expect_technique(
      std::ranges::count(activity.launches, block_size, &Launch::block_size) > 0,
      {topic::launch_shape,
       fmt::format("{} is launched with blocks of {} threads", launch.kernel, launch.block_size),
       launch.where});
}

void expect_threads(const Activity& activity, std::uint64_t count) {
  const sim::Trace& where = main_launch(activity).where;
  std::uint64_t threads = 0;
  for (const Launch& launch : activity.launches) threads += launch.blocks * launch.block_size;
  expect_technique(threads >= count, {topic::launch_shape,
                                      fmt::format("only {} threads are launched", threads), where});
  // Where some threads take a float4, others have nothing left to do.
  expect_technique(4 * activity.busy_threads >= count,
                   {topic::idle_threads,
                    fmt::format("of the {} threads that are launched, the work is done by {}",
                                threads, activity.busy_threads),
                    where});
}

void expect_coalesced(const Activity& activity, const std::string& buffer) {
  const Total sum = total(activity, [&](const AccessSite& site) { return site.buffer == buffer; });
  const AccessSite& worst = sum.most_wasteful;
  expect_technique(
      sum.cost <= 1.5 * sum.ideal,
      {topic::uncoalesced,
       fmt::format("a warp {} {} in {:.1f} sectors at a time, but {:.1f} would be enough",
                   verb(worst), buffer, each(worst.cost, worst), each(worst.ideal, worst)),
       worst.where});
}

void expect_wide_accesses(const Activity& activity, const std::string& buffer) {
  const Total all = total(activity, [&](const AccessSite& site) { return site.buffer == buffer; });
  const Total narrow = total(
      activity, [&](const AccessSite& site) { return site.buffer == buffer && site.width < 16; });
  expect_technique(
      narrow.bytes <= all.bytes / 10,
      {topic::narrow_access,
       fmt::format("a thread {} only {} bytes of {} at a time, though the pointers allow 16",
                   verb(narrow.busiest), narrow.busiest.width, buffer),
       narrow.busiest.where});
}

void expect_no_bank_conflicts(const Activity& activity) {
  const double requests = total(activity, &AccessSite::is_shared).requests;
  for (const AccessSite& site : activity.sites) {
    if (!site.is_shared || static_cast<double>(site.cost) < requests / 100) continue;
    std::string text =
        fmt::format("a warp {} {} in {:.1f} passes, but {:.1f} would be enough", verb(site),
                    site.buffer, each(site.cost, site), each(site.ideal, site));
    if (site.width > 4) {
      text += fmt::format(
          ". With {} bytes per lane, each {} neighbouring lanes should cover all the banks",
          site.width, 128 / site.width);
    }
    expect_technique(4 * site.cost <= 5 * site.ideal, {topic::bank_conflict, text, site.where});
  }
}

void expect_tensor_cores(const Activity& activity, double needed) {
  expect_technique(static_cast<double>(activity.tensor_products) >= 0.75 * needed,
                   {"no-tensor-cores",
                    fmt::format("the tensor cores compute {} products, of the {} that are needed",
                                activity.tensor_products, needed),
                    main_launch(activity).where});
}

std::uint64_t shared_bytes(const Activity& activity, bool stored) {
  const auto wanted = [&](const AccessSite& site) {
    return site.is_shared && site.is_store == stored;
  };
  return static_cast<std::uint64_t>(total(activity, wanted).bytes);
}

std::uint64_t loaded_bytes(const Activity& activity, const std::string& buffer) {
  const auto wanted = [&](const AccessSite& site) {
    return site.buffer == buffer && !site.is_store;
  };
  return static_cast<std::uint64_t>(total(activity, wanted).bytes);
}

double times_loaded(const Activity& activity, const std::string& buffer, std::size_t bytes) {
  return static_cast<double>(loaded_bytes(activity, buffer)) / static_cast<double>(bytes);
}

double times_stored(const Activity& activity, const std::string& buffer, std::size_t bytes) {
  const BufferUse& use = activity.buffers.at(buffer);
  return static_cast<double>(use.bytes_written + use.bytes_filled) / static_cast<double>(bytes);
}

void note_cost(const Activity& activity) {
  std::vector<std::string> parts{fmt::format("{} launch{}", activity.launches.size(),
                                             activity.launches.size() == 1 ? "" : "es")};
  const Total global = total(activity, std::not_fn(&AccessSite::is_shared));
  if (global.requests > 0) {
    parts.push_back(fmt::format("{:.1f} sectors per request ({:.1f} if coalesced)",
                                global.cost / global.requests, global.ideal / global.requests));
  }
  const Total shared = total(activity, &AccessSite::is_shared);
  if (shared.requests > 0)
    parts.push_back(fmt::format("{} bank conflicts", shared.cost - shared.ideal));
  parts.push_back(fmt::format("{} global atomic{}", activity.global_atomics,
                              activity.global_atomics == 1 ? "" : "s"));
  if (const auto copies = activity.to_device.count + activity.to_host.count; copies > 0) {
    parts.push_back(fmt::format("{} {}", copies, copies == 1 ? "copy" : "copies"));
  }
  note(fmt::format("{}", fmt::join(parts, ", ")));
}

}  // namespace grading
