// All that a simulation is told before it starts. The program that starts a simulated process hands
// this on in one environment variable.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sim {

enum class Checker {
  bounds,
  races,
  races_without_shadow,  // only those in shared memory, and between copies
  initialisation,
  convergence,
  matrix_rules
};

struct Config {
  std::uint64_t seed = 0;          // of the order in which blocks and warps run
  int architecture = 80;           // that the code is built for
  bool card_follows_code = false;  // it is the newest that the loaded code was built for
  bool large_card = false;         // with as many multiprocessors as an H100
  std::string card = {};           // whose limits apply; by default the first of that architecture
  std::vector<Checker> checks = {Checker::bounds, Checker::initialisation, Checker::races,
                                 Checker::convergence, Checker::matrix_rules};

  std::vector<std::string> run_ptx = {};  // files that are run in place of an object's own PTX
  // Files of PTX that were compiled with -G, for objects that do not hold their own. Such PTX gives
  // reports the shapes of arrays.
  std::vector<std::string> debug_ptx = {};
  bool runs_unoptimised = false;  // that PTX, in place of the usual one

  bool records_coverage = false;
  // If this is set, what is found goes there as events, and so does the way the program ends.
  std::string report_file = {};
  // For many processes. Each then makes a report_file of its own in this folder, and runs the
  // reporter with that file's name and its exit status, if it has one, when there is news.
  std::string report_folder = {};
  std::vector<std::string> reporter = {};

  // If the folder is set, each operation is recorded there, as on that card.
  struct Profile {
    std::string folder = {};
    std::string card = {};
    std::uint64_t most_instructions = 0;  // unless 0, a kernel with more is only sampled
  } profile = {};

  // The default if the variable is not set. Throws if it cannot be read.
  static Config from_environment();
  // NAME=VALUE
  std::string environment_entry() const;
};

}  // namespace sim
