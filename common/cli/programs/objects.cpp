#include "common/cli/programs/objects.hpp"

#include <fmt/format.h>

#include "common/simulator/include/ptx_tools.hpp"

namespace tool {

// Unlike an answer, a program is not to fail for trusting that a host variable starts at zero.
Command flags_for_simulator(const Toolchain& tools) {
  return tools.simulator_flags +
         Command{"-Xcompiler=-ftrivial-auto-var-init=zero,-fno-optimize-sibling-calls"};
}

void finish_object(const Toolchain& tools, const Path& object, const Path& debug_ptx,
                   const Path& output) {
  const sys::ScratchFolder scratch;
  Command command{tools.objcopy};
  for (const std::string& function : tools.watched_functions)
    command.push_back(fmt::format("--redefine-sym={0}=__wrap_{0}", function));
  // The second is that of an object that was compiled with -rdc=true.
  for (const std::string section : {".nv_fatbin", "__nv_relfatbin"}) {
    if (debug_ptx.empty()) break;
    const Path file = scratch / section;
    sys::output_of({tools.objcopy, "--output-target=binary", "--only-section=" + section,
                    absolute(object), file});
    if (file_size(file) == 0) continue;
    sys::write_file(file, sim::with_debug_ptx(sys::read_file(file), sys::read_file(debug_ptx)));
    command.push_back(fmt::format("--update-section={}={}", section, file.string()));
  }
  sys::output_of(command + Command{absolute(object), absolute(output)});
}

}  // namespace tool
