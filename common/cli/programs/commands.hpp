// The commands of `workbook-programs`. Each returns the exit status; an exception means status 2.
#pragma once

#include "common/cli/commands.hpp"
#include "common/cli/programs/nvcc_flags.hpp"

namespace tool {

struct RunOptions {
  Names what;           // an exercise and its settings, or a program's files
  Names settings = {};  // name=number
  Names include_folders = {};
  Names definitions = {};
  Names arguments = {};  // after --
  std::string from = {};
  std::optional<std::uint64_t> seed = {};
  bool gpu = false;
  bool debug = false;
  bool large_card = false;
  bool no_checks = false;
  NvccFlags nvcc = {};
  Command started_by = {};  // a command that takes the program as its last argument
};

struct ProfileOptions {
  RunOptions run;
  std::string card = {};
  std::string json = {};
  std::string html = {};
  std::string against = {};
  bool samples = false;
  bool is_cold = false;
  bool is_warm = false;
};

struct ExecOptions {
  Names command;
  std::optional<std::uint64_t> seed = {};
  std::string json = {};
  std::string junit = {};
  bool large_card = false;
  bool no_checks = false;
};

struct GenerateOptions {
  std::string prompt;
  int tokens = 20;
  double temperature = 0;
  std::optional<std::uint64_t> seed = {};
  std::string model = {};
  std::string from = {};
  bool on_simulator = false;
};

int run_command(const Catalog& catalog, const RunOptions& options);
int profile_command(const Catalog& catalog, const ProfileOptions& options);
int exec_command(const Catalog& catalog, const ExecOptions& options);
int generate_command(const Catalog& catalog, const GenerateOptions& options);

// What a command under `exec` starts: in place of nvcc, and when a process has findings.
int nvcc_command(const Catalog& catalog, const Path& toolkit, const Names& arguments);
int report_command(const Catalog& catalog, const Path& events, int exit_status);

}  // namespace tool
