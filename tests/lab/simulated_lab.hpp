// A scratch copy of the workbook in which `workbook-lab` takes the simulator for a GPU.
#pragma once

#include <string>

#include "common/lab/sheet/sheet.hpp"
#include "common/support/process.hpp"

using sys::operator+;

class SimulatedLab {
 public:
  SimulatedLab();

  sys::Path operator/(const sys::Path& name) const { return root_ / name; }

  // Runs the program in the copy's root, where solutions/ is the real one and exercises/ is empty.
  sys::Outcome run(const sys::Command& arguments) const;

  void remove_gpu() const;

 private:
  sys::ScratchFolder root_;
};
