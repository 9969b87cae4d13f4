// The flags of nvcc that `run` and `profile` take, apart from -I and -D.
#pragma once

#include <string>
#include <vector>

namespace tool {

struct NvccFlags {
  std::string architecture = {};         // such as "89" or "90a"; empty to let the workbook choose
  std::string standard = {};             // such as "c++17"
  std::string optimisation = {};         // of host code, such as "3"
  bool is_relocatable = false;           // -rdc=true
  std::vector<std::string> others = {};  // go to nvcc as they are

  bool operator==(const NvccFlags&) const = default;
};

// Removes them from a command's words. Throws if one has a value that it cannot have.
NvccFlags take_nvcc_flags(std::vector<std::string>& words);

// Throws if they name an architecture that the simulator has no card of.
void require_simulated_card(const NvccFlags& flags);

}  // namespace tool
