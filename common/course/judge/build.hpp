// Compiles an answer, for the simulator and for the GPU, and links it for the runner.
#pragma once

#include <future>
#include <string>

#include "common/course/judge/answer.hpp"
#include "common/course/judge/machine.hpp"
#include "common/simulator/include/config.hpp"

namespace tool {

// In the answer's scratch folder: its PTX with no optimisation, and with the names of its
// variables.
inline constexpr const char* debug_ptx = "debug.ptx";

struct OlderCard {
  Path ptx = {};  // if the answer is other code there
  bool builds = true;
  std::string note = {};  // if it does not
};

struct Build {
  Check check;             // nvcc's verdict, with the warnings if it passed
  Path simulator_program;  // empty if the simulator lacks something
  std::string simulator_lack;
  std::string gpu_lack;  // why it cannot run on a GPU here, if it cannot
  bool is_for_debugger = false;
  bool has_debug_ptx = false;
  std::shared_future<OlderCard> sm_75;  // built while the first tests run, if any can
  Check vendor_library;                 // failed if the answer hands its work to one
  Check unset_variable;
  sim::Config card;  // that it is checked on
  bool asks_about_card = false;
  bool asks_for_shared_memory = false;  // for more than every card gives unasked
};

// By default it is built for the simulator's usual card, or for a newer one if it needs that and
// the simulator has its instructions. With an architecture, it is built and checked for just that.
Build build_answer(const Toolchain& tools, const Machine& machine, Answer& answer,
                   bool for_debugger = false, const std::string& architecture = "");

// Says which of the answer's lines only a newer card would run, if any.
std::string note_on_newer_code(const Toolchain& tools, const Answer& answer, const Build& build);

// If that fails, it returns an empty path, and says why in the build.
Path link_for_gpu(const Toolchain& tools, const Answer& answer, Build& build);

}  // namespace tool
