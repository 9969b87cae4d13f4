// A module that is loaded on the device: its variables, and the kernels decoded so far.
#pragma once

#include "common/simulator/engine/code.hpp"
#include "common/simulator/engine/context.hpp"
#include "common/simulator/ptx/debug_info.hpp"

namespace sim {

class Module {
 public:
  // There is a text for each file that is linked. Only PTX that was compiled with -G has the shapes
  // of arrays: `debug_texts` are those of the same sources, or empty. Throws ptx::Error.
  Module(Context& context, const std::vector<std::string_view>& texts,
         const std::vector<std::string_view>& debug_texts);

  // The same module from its -G PTX, with the same variables and addresses of functions.
  bool has_unoptimised_form() const { return syntax_ != debug_syntax_ && debug_syntax_->is_debug; }
  std::unique_ptr<Module> unoptimised() const;

  // Null if there is no such thing.
  Kernel* kernel(std::string_view symbol);
  Region* variable(std::string_view symbol) const;

  // Of a function, or of a variable in global or constant memory.
  std::optional<Address> address_of(std::string_view symbol) const;
  // Gives the region the name and the shape that its variable has in the source.
  void describe(Region& region, std::string_view symbol) const;

  Context& context() const { return context_; }
  const ptx::Module& syntax() const { return *syntax_; }
  const ptx::DebugInfo& debug_info() const { return *debug_info_; }

 private:
  explicit Module(const Module* optimised);
  // Gives a place to each function and variable that has none.
  void lay_out();
  void initialise(Region& region, const ptx::Data& data) const;

  Context& context_;
  std::shared_ptr<const ptx::Module> syntax_;
  std::shared_ptr<const ptx::Module> debug_syntax_;
  std::shared_ptr<const ptx::DebugInfo> debug_info_;
  std::map<std::string_view, Address> functions_;
  std::map<std::string_view, Region*> variables_;
  std::map<std::string_view, std::unique_ptr<Kernel>> kernels_;
};

ArrayShape shape_of(const ptx::SourceType& type);

}  // namespace sim
