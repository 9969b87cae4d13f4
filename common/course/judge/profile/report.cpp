#include "common/course/judge/profile/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "common/profiler/l2_cache.hpp"

namespace tool {
namespace {

using profile::OperationRecord;
using Kind = OperationRecord::Kind;

double waste_in(const profile::Counts& counts) {
  return counts.sectors - counts.ideal_sectors + counts.shared_wavefronts -
         counts.ideal_shared_wavefronts;
}

// Asks ptxas what each kernel needs, by its symbol. Throws if the PTX is too new for the card.
std::map<std::string, profile::Resources> resources_in(const Toolchain& tools, const Path& ptx,
                                                       const Command& options,
                                                       const profile::DeviceSpec& gpu) {
  const sys::Outcome ptxas = assemble(tools, ptx, std::to_string(gpu.architecture.number),
                                      options + Command{"-Xptxas=-v"});
  if (!ptxas.succeeded())
    throw std::runtime_error(fmt::format("this does not build for the {} ({})", gpu.name,
                                         toolchain::first_error(ptxas).text));

  static const std::regex entry(R"(Compiling entry function '(.*?)')");
  static const std::regex figure(
      R"((\d+) (registers|bytes stack frame|bytes spill stores|bytes smem))");
  std::map<std::string, profile::Resources> kernels;
  profile::Resources* kernel = nullptr;
  for (const std::string& line : sys::lines_of(ptxas.output)) {
    if (std::smatch name; std::regex_search(line, name, entry)) kernel = &kernels[name.str(1)];
    if (kernel == nullptr) continue;
    for (std::sregex_iterator found(line.begin(), line.end(), figure), end; found != end; ++found) {
      const std::string what = found->str(2);
      (what == "registers"           ? kernel->registers
       : what == "bytes stack frame" ? kernel->stack_bytes
       : what == "bytes smem"        ? kernel->shared_bytes
                                     : kernel->spilled_bytes) = std::stoi(found->str(1));
    }
    // The figures that come next are those of the functions that it calls.
    if (kernel->registers != 0) kernel = nullptr;
  }
  return kernels;
}

// Two launches can be joined if each block of the second reads, once, just what the same block of
// the first has written. Equal shapes and footprints are taken as the sign of that.
void consider_fusion(const profile::DeviceSpec& gpu, ProfiledLaunch& first,
                     const ProfiledLaunch& second) {
  const OperationRecord& a = first.operation;
  const OperationRecord& b = second.operation;
  if (!first.analysis || !second.analysis || first.analysis->lines.empty() ||
      a.symbol == b.symbol || a.grid != b.grid || a.block != b.block || a.stream != b.stream)
    return;
  const auto traffic_of = [](const profile::BufferUse& use, bool reads) {
    double bytes = 0;
    for (const auto& line : use.traffic) bytes += reads ? line.reads : line.bytes - line.reads;
    return bytes;
  };
  double passed_on = 0;
  for (const profile::BufferUse& written : first.analysis->measurement.buffers) {
    for (const profile::BufferUse& read : second.analysis->measurement.buffers) {
      if (written.footprint.start == read.footprint.start &&
          written.footprint.end == read.footprint.end)
        passed_on += std::min(traffic_of(written, false), traffic_of(read, true));
    }
  }
  const profile::Workload& next = second.analysis->workload;
  if (passed_on == 0 || next.counts.sectors * profile::sector_bytes > 2.1 * next.distinct_bytes)
    return;
  const auto advice = advise_fusion(gpu, first.analysis->workload, next, passed_on);
  std::vector<profile::Advice>& all = first.analysis->advice;
  if (advice && std::ranges::count(all, advice->change, &profile::Advice::change) == 0) {
    all.insert(
        std::ranges::upper_bound(all, advice->speed_up, std::greater(), &profile::Advice::speed_up),
        *advice);
  }
}

class Reader {
 public:
  Reader(const Toolchain& tools, const profile::DeviceSpec& gpu, const Path& folder,
         CacheState state, const Locator& locator)
      : tools_(tools), gpu_(gpu), folder_(folder), state_(state), locator_(locator), cache_(gpu) {}

  // The first of the operations begins the call.
  ProfiledCall read_call(std::span<const OperationRecord> operations) {
    const OperationRecord& mark = operations.front();
    ProfiledCall call{mark.name, {mark.bytes, mark.operations}};
    if (&gpu_ == profile::device_specs.data()) call.bars = mark.bars;
    cache_.clear();
    if (state_ == CacheState::after_same_call) {
      for (const OperationRecord& operation : operations) cache_.fill(footprints_of(operation));
    }
    for (const OperationRecord& operation : operations.subspan(1)) {
      sys::throw_if_interrupted();
      add(call, operation);
    }
    call.seconds = schedule(call.spans);
    return call;
  }

 private:
  void add(ProfiledCall& call, const OperationRecord& operation) {
    const std::vector<profile::Footprint> footprints = footprints_of(operation);
    if (state_ == CacheState::cold) cache_.clear();
    if (state_ == CacheState::warm) cache_.fill(footprints);
    profile::Span span{operation, profile::seconds_of_transfer(gpu_, operation)};
    if (operation.kind == Kind::kernel) {
      const auto analysis = analysis_of(operation, cache_.hits_for(footprints));
      call.launches.push_back({operation, analysis});
      span.seconds = analysis ? analysis->estimate.seconds : 0;
      span.share_of_card =
          analysis ? std::min(1.0, analysis->workload.working_blocks / gpu_.multiprocessors) : 1;
      if (!call.spans.empty() && call.spans.back().operation.kind == Kind::kernel)
        consider_fusion(gpu_, call.launches.end()[-2], call.launches.back());
    }
    cache_.fill(footprints);
    call.spans.push_back(span);
  }

  const profile::Measurement& measurement_in(const std::string& file) {
    if (!measurements_.contains(file))
      measurements_[file] = profile::read_measurement(folder_ / file);
    return measurements_[file];
  }

  std::vector<profile::Footprint> footprints_of(const OperationRecord& operation) {
    return operation.measurement_file.empty()
               ? operation.footprints
               : profile::footprints_of(measurement_in(operation.measurement_file));
  }

  std::shared_ptr<Analysis> analysis_of(const OperationRecord& launch,
                                        const std::vector<double>& hits) {
    if (launch.measurement_file.empty()) return nullptr;
    std::shared_ptr<Analysis>& known =
        analyses_[{launch.measurement_file, hits, launch.is_in_graph}];
    if (!known) known = std::make_shared<Analysis>(analyse(launch, hits));
    return known;
  }

  Analysis analyse(const OperationRecord& launch, const std::vector<double>& hits) {
    Analysis analysis{measurement_in(launch.measurement_file)};
    add_dram_traffic(gpu_, hits, analysis.measurement);
    const profile::Measurement& seen = analysis.measurement;
    if (!resources_.contains(launch.ptx_file))
      resources_[launch.ptx_file] =
          resources_in(tools_, folder_ / launch.ptx_file, options_to_assemble(launch), gpu_);
    const profile::Resources& resources = resources_[launch.ptx_file].at(launch.symbol);
    profile::Workload& workload =
        analysis.workload = {.counts = seen.total(),
                             .resources = resources,
                             .block_size = launch.block_size(),
                             .shared_bytes = resources.shared_bytes + launch.dynamic_shared_bytes,
                             .blocks = static_cast<double>(launch.blocks()),
                             .runs = seen.runs,
                             .chain = seen.chain,
                             .working_blocks = std::max(1.0, seen.working_blocks),
                             .busiest_address_cycles = seen.busiest_address_cycles};
    if (launch.is_in_graph) workload.launch_seconds = profile::measured::launch_seconds_in_graph;
    for (const profile::BufferUse& use : seen.buffers)
      workload.distinct_bytes += use.footprint.bytes;
    const profile::Occupancy occupancy = workload.occupancy =
        workload.occupancy_with(gpu_, resources.registers);
    if (occupancy.blocks == 0) {
      throw std::runtime_error(
          fmt::format("a block of kernel {} does not fit on the {}, because of the limit on {}",
                      launch.name, gpu_.name, occupancy.limited_by));
    }
    analysis.estimate = estimate(gpu_, analysis.workload);
    analysis.limit = describe_limit(gpu_, analysis.workload, analysis.estimate.limit);
    analysis.lines = lines_of(seen, analysis.estimate.limit);
    for (const profile::Track& track : seen.timeline.tracks) {
      // All the waits may be in one helper, so its caller is shown too.
      for (const auto& call : seen.lines.at(track.line).trace) {
        std::vector<Location>& places = analysis.places[track.name];
        if (const auto place = locate({{call}}); place && places.size() < 2)
          places.push_back(place->location);
      }
    }
    workload.chain.line = 0;
    std::vector<profile::Counts> counts;
    counts.reserve(analysis.lines.size());
    for (const CostlyLine& line : analysis.lines) {
      if (const auto place = locate(seen.lines[seen.chain.line]);
          place && place->location == line.location)
        workload.chain.line = counts.size();
      counts.push_back(line.counts);
    }
    analysis.advice = advise(gpu_, analysis.workload, counts);
    return analysis;
  }

  // What a library does is put down to the user's line that calls it.
  std::optional<CostlyLine> locate(const profile::Line& line) {
    for (const auto& place : line.trace) {
      const auto [known, is_new] = locations_.try_emplace(place);
      if (is_new) known->second = locator_(place.first, place.second);
      if (known->second) return CostlyLine{*known->second, place.first};
    }
    return std::nullopt;
  }

  std::vector<CostlyLine> lines_of(const profile::Measurement& seen, profile::Limit limit) {
    std::vector<CostlyLine> lines;
    double total = 0;
    for (const profile::Line& part : seen.lines) {
      const bool is_waiting = limit == profile::Limit::waiting_blocks;
      const double load = !is_waiting ? load_on(limit, gpu_, part.counts)
                          : &part == &seen.lines[seen.chain.line] ? 1
                                                                  : 0;
      total += load;
      const std::optional<CostlyLine> place = locate(part);
      if (!place) continue;
      auto line = std::ranges::find(lines, place->location, &CostlyLine::location);
      if (line == lines.end()) line = lines.insert(line, *place);
      line->ptx.insert(part.ptx.begin(), part.ptx.end());
      if (!part.request.offsets.empty() &&
          (line->request.offsets.empty() || waste_in(part.counts) > waste_in(line->counts)))
        line->request = part.request;
      line->counts.add(part.counts);
      line->share += load;
    }
    for (CostlyLine& line : lines) line.share = total > 0 ? line.share / total : 0;
    std::ranges::stable_sort(lines, std::greater(), &CostlyLine::share);
    return lines;
  }

  const Toolchain& tools_;
  const profile::DeviceSpec& gpu_;
  const Path& folder_;
  CacheState state_;
  const Locator& locator_;
  profile::L2Cache cache_;
  std::map<std::string, profile::Measurement> measurements_;
  std::map<std::string, std::map<std::string, profile::Resources>> resources_;  // by file of PTX
  std::map<std::tuple<std::string, std::vector<double>, bool>, std::shared_ptr<Analysis>> analyses_;
  std::map<std::pair<std::string, int>, std::optional<Location>> locations_;
};

// Leaves out what a test does between its calls. A program is one call, with no marks.
std::vector<OperationRecord> operations_of_calls(const Path& folder) {
  std::vector<OperationRecord> operations = profile::read_operations(folder);
  if (std::ranges::count(operations, Kind::call_begins, &OperationRecord::kind) == 0) {
    operations.insert(operations.begin(), {.kind = Kind::call_begins});
    return operations;
  }
  bool is_in_call = false;
  std::erase_if(operations, [&](const OperationRecord& operation) {
    is_in_call =
        operation.kind == Kind::call_begins || (is_in_call && operation.kind != Kind::call_ends);
    return !is_in_call;
  });
  return operations;
}

}  // namespace

Profile read_profile(const Toolchain& tools, const profile::DeviceSpec& gpu, const Path& folder,
                     CacheState cache, const Locator& locator) {
  Profile report{&gpu, cache};
  const Locator keeping_sources = [&](const Path& file, int line) {
    std::optional<Location> location = locator(file, line);
    if (location && !report.sources.contains(location->file))
      report.sources[location->file] = sys::read_file(location->file);
    return location;
  };
  Reader reader(tools, gpu, folder, cache, keeping_sources);
  const std::vector<OperationRecord> operations = operations_of_calls(folder);
  for (auto first = operations.begin(); first != operations.end();) {
    const auto end =
        std::ranges::find(first + 1, operations.end(), Kind::call_begins, &OperationRecord::kind);
    report.calls.push_back(reader.read_call({first, end}));
    first = end;
  }
  return report;
}

void add_measured_times(Profile& report, const Path& folder) {
  std::vector<OperationRecord> timed = operations_of_calls(folder);
  std::erase_if(timed,
                [](const OperationRecord& operation) { return operation.kind != Kind::kernel; });
  std::vector<ProfiledLaunch*> launches;
  for (ProfiledCall& call : report.calls) {
    for (ProfiledLaunch& launch : call.launches) {
      if (!launch.operation.is_in_graph) launches.push_back(&launch);
    }
  }
  // Grids may differ, since they are often sized to the card.
  std::ranges::sort(launches, {},
                    [](const ProfiledLaunch* launch) { return launch->operation.id; });
  const auto is_same = [](const ProfiledLaunch* launch, const OperationRecord& real) {
    return launch->operation.block == real.block;
  };
  if (!std::ranges::equal(launches, timed, is_same)) return;
  for (std::size_t i = 0; i < launches.size(); ++i)
    launches[i]->measured_seconds = timed[i].seconds;
}

sim::Config recording(const profile::DeviceSpec& gpu, const Path& folder,
                      double most_instructions) {
  create_directories(folder);
  // Races and garbage are for `run` and `grade`, and looking for them is most of the simulator's
  // work.
  sim::Config config{
      .checks = {sim::Checker::bounds, sim::Checker::convergence},
      .profile = {folder, std::string(gpu.name), static_cast<std::uint64_t>(most_instructions)}};
  if (most_instructions > 0) config.checks.push_back(sim::Checker::matrix_rules);
  return config;
}

}  // namespace tool
