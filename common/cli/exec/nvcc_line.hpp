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

  // Files of options are read too. What is passed on of those goes to new ones, in `scratch`.
  NvccLine(const sys::Command& words, const sys::Path& scratch);

  Job job = Job::link;
  bool is_relocatable = false;
  bool is_debug = false;     // -G
  std::string architecture;  // the best of those that it names, such as "80" or "90a"; may be empty
  std::string compiler;      // for host code; may be empty
  std::string output;
  std::string output_folder;
  sys::Command sources;  // of CUDA

  sys::Command options;       // for every step
  sys::Command for_sources;   // for each step that reads those
  sys::Command for_objects;   // for the step that makes one's object, such as -MD
  sys::Command for_the_rest;  // the other files, in order, and what to make of them all

 private:
  // Returns the options that are passed on, as they are spelled.
  sys::Command read(const sys::Command& words, const sys::Command& spellings);
  sys::Path read_file_of_options(const sys::Path& file);

  sys::Path scratch_;
  sys::Command files_;
  int files_of_options_ = 0;
  bool is_all_cuda_ = false;
  bool is_other_job_ = false;
};

}  // namespace tool
