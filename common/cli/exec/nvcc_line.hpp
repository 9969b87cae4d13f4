// One of nvcc's command lines, taken apart.
#pragma once

#include "common/support/process.hpp"

namespace tool {

struct NvccLine {
  enum class Job {
    compile,
    link,
    other
  };  // other is anything that makes no machine code for the host

  explicit NvccLine(const sys::Command& words);

  Job job = Job::link;
  bool is_relocatable = false;
  bool is_debug = false;     // -G
  std::string architecture;  // the one to build for, such as "80" or "90a"; empty for any
  std::string output;
  std::string output_folder;
  sys::Command sources;  // of CUDA

  sys::Command options;       // for every step
  sys::Command for_sources;   // for each step that reads those
  sys::Command for_objects;   // for the step that makes one's object, such as -MD
  sys::Command for_the_rest;  // the other files, in order, and what to make of them all
};

}  // namespace tool
