#include "common/cli/programs/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "common/cli/programs/compilation.hpp"
#include "common/cli/programs/objects.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/tokens.hpp"
#include "common/simulator/include/ptx_tools.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

// By the prefix of their functions' names.
bool is_from_library(const std::string& function) {
  static const std::regex name(
      R"((__cuda|__tsan|cu[A-Z]|cuda|cublas|curand|cufft|cusparse|cusolver|cudnn|nv|npp|nccl|MPI_|e?gl[A-Z]|glut|glew)\w*)");
  return std::regex_match(function, name);
}

Command libraries_for_gpu(const Toolchain& tools) {
  const std::string folder = tools.cuda_libraries;
  Command libraries = tools.timer_libraries + Command{"-Wl,--as-needed",
                                                      "-L" + folder,
                                                      "-L" + folder + "/stubs",
                                                      "-Wl,-rpath," + folder,
                                                      "-lcudart_static",
                                                      "-ldl",
                                                      "-lrt"};
  for (const std::string name :
       {"cublas", "cublasLt", "curand", "cufft", "cusparse", "cusolver", "nvrtc", "cuda"}) {
    const std::string file = "lib" + name + ".so";
    if (exists(tools.cuda_libraries / file) || exists(tools.cuda_libraries / "stubs" / file))
      libraries.push_back("-l" + name);
  }
  return libraries;
}

// Such a program usually counts the GPUs, and leaves that code out when it finds one.
bool has_code_for_several_gpus(const Toolchain& tools, const Path& executable) {
  return std::ranges::any_of(
      symbols(tools, {"--undefined-only"}, {executable}), [](const std::string& name) {
        return name.starts_with("cuda") && name.find("Peer") != std::string::npos;
      });
}

// Returns the errors, if there are any. A program may mention much that it never calls, so each
// function of a library that the simulator lacks gets a stand-in that says so.
std::string link_program(const Catalog& catalog, const Program& program, const BuildFolder& folder,
                         const Command& inputs) {
  const auto link_after = [&](const Command& objects) {
    return link(catalog.tools, folder.path(), "program", Command{"-fopenmp"} + objects + inputs);
  };
  sys::Outcome linked = link_after({});
  std::string stand_ins;
  for (const std::string& missing : toolchain::undefined_functions(linked)) {
    if (missing == "main") {
      throw std::runtime_error(program.files[0].filename().string() +
                               " is not an exercise, and does not define main()");
    }
    if (!is_from_library(missing))
      return sys::printable(missing) + " is used, but none of the files defines it.";
    if (program.for_gpu)
      throw std::runtime_error("the program needs " + missing +
                               ", from a library that is not installed");
    stand_ins += fmt::format("extern \"C\" void {}() {{ sim::exit_unsupported(\"{}\"); }}\n",
                             missing, std::regex_replace(missing, std::regex(R"(_v\d$)"), ""));
  }
  if (!stand_ins.empty()) {
    stand_ins.insert(0,
                     "#include \"common/simulator/include/simulation.hpp\"\n#line 1 \"missing\"\n");
    linked = link_after(
        {compile_generated(catalog.tools, folder.path(), "missing", stand_ins, catalog.root)});
  }
  return linked.succeeded() ? "" : sys::first_lines(linked.output, 8);
}

}  // namespace

bool defines_main(const Path& file) {
  if (!is_regular_file(file)) return false;
  const std::string text = sys::read_file(file);
  const std::vector<Token> tokens = tokenize(text);
  const auto starts_main = [](const Token& a, const Token& b) {
    return a.text == "main" && b.text == "(";
  };
  return std::ranges::adjacent_find(tokens, starts_main) != tokens.end();
}

bool is_users(const Catalog& catalog, const Path& file) {
  const std::string path = weakly_canonical(file);
  const auto is_under = [&](const Path& folder) {
    return path.starts_with((weakly_canonical(folder) / "").string());
  };
  const std::array foreign{catalog.tools.cuda_include, catalog.root / "common", catalog.cache,
                           Path("/usr/include")};
  return file.is_absolute() && std::ranges::none_of(foreign, is_under) &&
         !std::regex_search(path, std::regex(R"(/include/c\+\+/|/lib/gcc/)"));
}

Locator users_lines(const Catalog& catalog) {
  return [&catalog](const Path& file, int line) {
    return is_users(catalog, file) ? read_location(file, line, display_path(file)) : std::nullopt;
  };
}

BuiltProgram build_program(const Catalog& catalog, const Program& program) {
  const auto words = [](const std::vector<Path>& paths) {
    return Command(paths.begin(), paths.end());
  };
  const BuildFolder folder(
      catalog,
      words(program.files) + Command{"-I"} + words(program.include_folders) + program.definitions +
          program.nvcc.others +
          Command{program.nvcc.architecture, program.nvcc.standard,
                  program.for_gpu ? "gpu" + program.nvcc.optimisation : "",
                  program.nvcc.is_relocatable ? "rdc" : "", program.for_debugger ? "debug" : "",
                  program.needs_debug_ptx ? "" : "quick"});
  const Compiled compiled = compile(catalog, program, folder);
  BuiltProgram built{.errors = compiled.errors,
                     .architecture = std::stoi(compiled.architecture),
                     .notes = compiled.notes};
  if (!built.errors.empty()) return built;

  folder.write("objects", fmt::format("{}", fmt::join(compiled.objects, " ")));
  folder.update("program", [&] {
    Command inputs = compiled.objects;
    for (std::string& object : inputs) {
      if (!compiled.debug_ptx.contains(object)) continue;
      finish_object(catalog.tools, folder / object, compiled.debug_ptx.at(object),
                    folder / (object + ".o"));
      object += ".o";
    }
    if (compiled.is_relocatable) {
      const sys::Outcome linked = link_device_code(catalog.tools, folder.path(),
                                                   compiled.architecture, inputs, "device_code.o");
      if (!linked.succeeded())
        return built.errors = toolchain::errors_in(linked), std::vector<Path>();
      inputs.emplace_back("device_code.o");
      if (const Path runtime = catalog.tools.cuda_libraries / "libcudadevrt.a"; exists(runtime))
        inputs.push_back(runtime);
    }
    if (program.for_debugger && !program.for_gpu) {
      std::vector<std::string> modules;
      modules.reserve(compiled.debug_ptx.size());
      for (const auto& [object, ptx] : compiled.debug_ptx) modules.push_back(sys::read_file(ptx));
      const std::string source = sim::mirror_source(
          modules, [&](const std::string& file) { return is_users(catalog, file); });
      inputs.push_back(
          compile_generated(catalog.tools, folder.path(), "mirrors", source, catalog.root));
    }
    const Command libraries =
        program.for_gpu ? libraries_for_gpu(catalog.tools) : catalog.tools.program_libraries;
    built.errors = link_program(catalog, program, folder, inputs + libraries);
    std::vector<Path> files;
    for (const std::string& input :
         compiled.objects + libraries + Command{"objects", catalog.file}) {
      if (built.errors.empty() && exists(folder / input)) files.emplace_back(input);
    }
    return files;
  });
  if (!built.errors.empty()) return built;
  built.executable = folder / "program";
  if (!program.for_gpu && has_code_for_several_gpus(catalog.tools, built.executable))
    built.notes.emplace_back("Not checked: the code for a second GPU. The simulator has one.");
  return built;
}

}  // namespace tool
