#include "common/course/judge/profile/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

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
                                                       const profile::DeviceSpec& gpu) {
  const sys::Outcome ptxas =
      assemble(tools, ptx, std::to_string(gpu.architecture.number), {"-Xptxas=-v"});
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

class Reader {
 public:
  Reader(const Toolchain& tools, const profile::DeviceSpec& gpu, const Path& folder,
         const Locator& locator)
      : tools_(tools), gpu_(gpu), folder_(folder), locator_(locator) {}

  void add(ProfiledCall& call, const OperationRecord& operation) {
    profile::Span span{operation, profile::seconds_of_transfer(gpu_, operation)};
    if (operation.kind == Kind::kernel) {
      const auto analysis =
          call.launches.emplace_back(ProfiledLaunch{operation, analysis_of(operation)}).analysis;
      span.seconds = analysis ? analysis->estimate.seconds : 0;
      span.share_of_card =
          analysis ? std::min(1.0, analysis->workload.working_blocks / gpu_.multiprocessors) : 1;
    }
    call.spans.push_back(span);
  }

 private:
  std::shared_ptr<const Analysis> analysis_of(const OperationRecord& launch) {
    if (launch.measurement_file.empty()) return nullptr;
    std::shared_ptr<const Analysis>& known = analyses_[launch.measurement_file];
    if (!known) known = std::make_shared<Analysis>(analyse(launch));
    return known;
  }

  Analysis analyse(const OperationRecord& launch) {
    Analysis analysis{profile::read_measurement(folder_ / launch.measurement_file)};
    const profile::Measurement& seen = analysis.measurement;
    if (!resources_.contains(launch.ptx_file))
      resources_[launch.ptx_file] = resources_in(tools_, folder_ / launch.ptx_file, gpu_);
    const profile::Resources& resources = resources_[launch.ptx_file].at(launch.symbol);
    const profile::Occupancy occupancy =
        occupancy_of(gpu_.architecture, launch.block_size(),
                     resources.shared_bytes + launch.dynamic_shared_bytes, resources.registers);
    if (occupancy.blocks == 0) {
      throw std::runtime_error(
          fmt::format("a block of kernel {} does not fit on the {}, for want of {}", launch.name,
                      gpu_.name, occupancy.limited_by));
    }
    analysis.workload = {seen.total(),
                         resources,
                         occupancy,
                         static_cast<double>(launch.blocks()),
                         seen.working_blocks,
                         seen.block_cycles,
                         seen.slowest_block_cycles,
                         seen.busiest_address_cycles};
    analysis.estimate = estimate(gpu_, analysis.workload);
    analysis.limit = describe_limit(gpu_, analysis.workload, analysis.estimate.limit);
    analysis.lines = lines_of(seen, analysis.estimate.limit);
    std::vector<profile::Counts> counts;
    counts.reserve(analysis.lines.size());
    for (const CostlyLine& line : analysis.lines) counts.push_back(line.counts);
    analysis.advice = advise(gpu_, analysis.workload, counts);
    return analysis;
  }

  // What a library does is put down to the user's line that calls it.
  std::optional<Location> locate(const profile::Line& line) {
    for (const auto& place : line.trace) {
      const auto [known, is_new] = locations_.try_emplace(place);
      if (is_new) known->second = locator_(place.first, place.second);
      if (known->second) return known->second;
    }
    return std::nullopt;
  }

  std::vector<CostlyLine> lines_of(const profile::Measurement& seen, profile::Limit limit) {
    std::vector<CostlyLine> lines;
    double total = 0;
    for (const profile::Line& part : seen.lines) {
      const double load = load_on(limit, gpu_, part.counts);
      total += load;
      const std::optional<Location> location = locate(part);
      if (!location) continue;
      auto line = std::ranges::find(lines, *location, &CostlyLine::location);
      if (line == lines.end()) line = lines.insert(line, {*location});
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
  const Locator& locator_;
  std::map<std::string, std::map<std::string, profile::Resources>> resources_;  // by file of PTX
  std::map<std::string, std::shared_ptr<const Analysis>> analyses_;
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
                     const Locator& locator) {
  Profile report{&gpu};
  const Locator keeping_sources = [&](const Path& file, int line) {
    std::optional<Location> location = locator(file, line);
    if (location && !report.sources.contains(location->file))
      report.sources[location->file] = sys::read_file(location->file);
    return location;
  };
  Reader reader(tools, gpu, folder, keeping_sources);
  for (const OperationRecord& operation : operations_of_calls(folder)) {
    sys::throw_if_interrupted();
    if (operation.kind == Kind::call_begins) {
      report.calls.push_back({operation.name, {operation.bytes, operation.operations}});
    } else {
      reader.add(report.calls.back(), operation);
    }
  }
  for (ProfiledCall& call : report.calls) call.seconds = schedule(call.spans);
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
