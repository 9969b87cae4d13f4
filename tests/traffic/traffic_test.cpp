#include "common/simulator/include/traffic.hpp"

#include <array>
#include <boost/algorithm/string/join.hpp>
#include <catch2/catch_test_macros.hpp>

#include "common/course/judge/machine.hpp"
#include "common/simulator/include/simulation.hpp"
#include "tests/traffic/patterns.hpp"

namespace {

// Sectors loaded and stored, and passes over the banks for loads and for stores.
using Counts = std::array<std::uint64_t, 4>;

const std::vector<std::string> metrics{"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
                                       "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
                                       "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
                                       "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"};

std::vector<Counts> simulated() {
  static std::array<sim::Traffic, patterns> observers;
  std::vector<Counts> counts(patterns);
  for (int number = 0; number < patterns; ++number) {
    sim::simulation().add_observer(observers[number]);
    run_pattern(number);
    for (const sim::AccessSite& site : observers[number].sites()) {
      counts[number][(site.is_shared ? 2 : 0) + (site.is_store ? 1 : 0)] += site.cost;
    }
  }
  return counts;
}

// Each line of the profiler's table ends in one value, in quotes.
std::vector<Counts> profiled(const std::string& table) {
  std::vector<Counts> counts(patterns);
  for (std::size_t metric = 0; metric < metrics.size(); ++metric) {
    std::size_t number = 0;
    for (const std::string& line : sys::lines_of(table)) {
      if (line.find(metrics[metric]) == std::string::npos) continue;
      counts.at(number++)[metric] = std::stoull(line.substr(line.rfind(",\"") + 2));
    }
  }
  return counts;
}

}  // namespace

TEST_CASE("the simulator counts sectors and bank conflicts") {
  CHECK(simulated() == std::vector<Counts>{{4, 4, 0, 0},
                                           {5, 4, 0, 0},
                                           {32, 4, 0, 0},
                                           {16, 16, 0, 0},
                                           {16, 4, 0, 0},
                                           {4, 4, 33, 33},
                                           {4, 4, 2, 2},
                                           {16, 16, 8, 8},
                                           {16, 16, 4, 4},
                                           {16, 16, 2, 4},
                                           {8, 8, 4, 4},
                                           {8, 8, 6, 6}});
}

TEST_CASE("Nsight Compute counts the same") {
  const tool::Machine machine = tool::examine_machine(tool::Catalog::load(BUILD_FOLDER).tools);
  const sys::Path ncu = sys::find_program("ncu");
  if (!machine.gpu_works || ncu.empty()) SKIP("this needs a GPU and ncu");
  const tool::GpuLock lock(machine, tool::GpuLock::Use::exclusive);
  const sys::Outcome outcome = sys::run({ncu, "--csv", "--clock-control", "none", "--metrics",
                                         boost::join(metrics, ","), PATTERNS_ON_GPU});
  if (outcome.output.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    SKIP("this user may not read the GPU's counters");
  }
  INFO(outcome.output);
  CHECK(profiled(outcome.output) == simulated());
}
