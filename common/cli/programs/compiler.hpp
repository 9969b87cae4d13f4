// Runs nvcc on a program's files, in its build folder.
//
// nvcc passes its arguments through a shell, so none of the user's paths is among them. Each file
// is compiled through one of ours that includes it, each folder is reached through a link, and the
// definitions are in a header.
#pragma once

#include "common/cli/programs/compilation.hpp"

namespace tool {

class Compiler {
 public:
  Compiler(const Catalog& catalog, const Program& program, const BuildFolder& folder);

  // The other functions are about the latest call of this one.
  void compile(const std::string& architecture, bool is_relocatable);

  bool is_relocatable() const { return is_relocatable_; }
  bool has_failed() const;
  Compiled products() const;
  bool shows(toolchain::Trouble trouble) const;

  // These three are for a failure.
  const sys::Outcome& failure() const { return failed_step().outcome; }
  // Throws unless the fault is the code's.
  std::string errors() const;
  // One for which the file does compile, or nothing.
  std::string newer_architecture() const;

 private:
  struct Step {
    std::string source;
    std::string product;
    Command options;
    toolchain::Compiled outcome = {};

    bool has_failed() const { return product.ends_with(".o") && !outcome.succeeded(); }
  };

  const Step& failed_step() const;
  Command object_options() const;
  toolchain::Target target_of(const std::string& source, const Command& options) const;
  void make(Step& step) const;
  std::string note_on(const Step& step) const;
  std::string stray_character_in(const sys::Outcome& nvcc) const;

  const Catalog& catalog_;
  const Program& program_;
  const BuildFolder& folder_;
  std::vector<Path> include_folders_;
  std::string architecture_;
  bool is_relocatable_ = false;
  std::vector<Step> steps_;
};

}  // namespace tool
