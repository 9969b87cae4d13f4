#include "common/lab/driver/record.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <stdexcept>
#include <thread>

namespace lab {
namespace {

std::string processor() {
  std::string name = "a CPU";
  for (const std::string& line : sys::lines_of(sys::read_file("/proc/cpuinfo"))) {
    if (line.starts_with("model name")) name = sys::trimmed(line.substr(line.find(':') + 1));
  }
  return fmt::format("{} ({} threads)", name, std::thread::hardware_concurrency());
}

}  // namespace

Sheet new_record(const tool::Catalog& catalog, const tool::Machine& machine,
                 const Options& options) {
  Sheet sheet;
  sheet.add_fact("card", machine.gpu_name);
  sheet.add_fact("cpu", processor());
  sheet.add_fact("toolkit", catalog.tools.nvcc_version);
  sheet.add_fact("driver", machine.driver_version);
  sheet.add_fact("g++", sys::output_of({catalog.tools.cxx, "-dumpfullversion"}));
  sheet.add_fact("date", fmt::format("{:%F}", fmt::gmtime(std::time(nullptr))));
  sheet.add_fact("command", options.command);
  return sheet;
}

std::string provenance(const Sheet& sheet) {
  return fmt::format("Measured on {} and {}, with nvcc {}, a driver for CUDA {} and g++ {}, on {}.",
                     sheet.fact("card"), sheet.fact("cpu"), sheet.fact("toolkit"),
                     sheet.fact("driver"), sheet.fact("g++"), sheet.fact("date"));
}

std::vector<sys::Output> record_files(const Path& csv) {
  // Anyone can use gnuplot, so a plot is ours only if its results are there too.
  const auto is_plot = [csv](const Path& file) {
    return exists(csv) && sys::text_with({"Produced by GNUPLOT"})(file);
  };
  return {{csv, "file of results", sys::text_with({"# format,1"})},
          {Path(csv).replace_extension(".md"), "page of results",
           sys::text_with({"Measured on ", ", with nvcc "})},
          {Path(csv).replace_extension(".svg"), "plot of results", is_plot}};
}

Path fall_back_on_record(const tool::Catalog& catalog, const tool::Machine& machine) {
  if (machine.gpu_is_faulty) {
    throw std::runtime_error("the GPU cannot be used: " + machine.problem + ". " + machine.fix);
  }
  fmt::print(
      "Nothing can be timed here: {}.\n"
      "What follows was RECORDED on another machine, with the reference solutions.\n\n",
      machine.problem);
  return catalog.root / "book" / "results";
}

}  // namespace lab
