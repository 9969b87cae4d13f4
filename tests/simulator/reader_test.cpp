#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <random>
#include <regex>

#include "common/simulator/engine/scheduler.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/isa/decoder/module.hpp"
#include "common/simulator/plugins/register_checks.hpp"
#include "common/support/files.hpp"

using Catch::Matchers::ContainsSubstring;

namespace {

// Why the text cannot be read and decoded, or nothing. A bad instruction counts only if it is run.
std::string objection_to(const std::string& text, const char* kernel_to_run = nullptr) try {
  sim::UnsetValues unset_values;
  sim::NarrowCounters narrow_counters;
  sim::Context context;
  context.passes = {&unset_values, &narrow_counters};
  sim::Module module(context, {text}, {});
  for (const auto& [name, function] : module.syntax().functions) module.kernel(name);
  const sim::Operation one_thread;
  if (kernel_to_run != nullptr) sim::run_grid(context, {module.kernel(kernel_to_run), &one_thread});
  return "";
} catch (const sim::ptx::Error& error) {
  return error.what();
} catch (const sim::Unsupported& unsupported) {
  return "lacks " + unsupported.what;
}

std::string kernel_with(const std::string& statement) {
  return ".version 8.4\n.target sm_80\n.address_size 64\n.entry k() {\n.reg .b32 %r<2>;\n" +
         statement + "\nret;\n}\n";
}

// Most changes move or remove whole words, which gets further into the reader than noise does.
void damage(std::string& text, std::mt19937_64& random) {
  const auto word = [&] {
    const std::size_t start =
        std::min(text.find_first_of(" \t\n.,[{", random() % text.size()), text.size() - 1);
    return std::pair(
        start + 1, std::min(text.find_first_of(" \t\n.,;]}", start + 1), text.size()) - start - 1);
  };
  const auto [at, length] = word();
  const auto [other_at, other_length] = word();
  const std::array<std::string, 8> replacements{"",
                                                text.substr(other_at, other_length),
                                                text.substr(other_at, 40),
                                                "-1",
                                                "4294967295",
                                                "99999999999999999999",
                                                "{}",
                                                std::string(1, static_cast<char>(random()))};
  random() % 20 == 0 ? text.resize(at)
                     : void(text.replace(at, length, replacements[random() % replacements.size()]));
}

}  // namespace

TEST_CASE("bad PTX gets an error that names its line") {
  CHECK(objection_to(kernel_with("add.u32 %r0, %r1, 1;"), "k").empty());
  const std::string statement = GENERATE("add.u32 %r0, %r7, 1;", "add.u32 %r0 %r1;", "bra nowhere;",
                                         "frobnicate.u32 %r0;", "ld.global.u32 %r0, [;", "\"open");
  CAPTURE(statement);
  CHECK_THAT(objection_to(kernel_with(statement), "k"), ContainsSubstring("line 6"));
}

TEST_CASE("damaged PTX is read or refused, and never crashes the reader") {
  const std::string sample =
      sys::read_file(sys::Path(SAMPLES) / GENERATE("sample-lineinfo.ptx", "sample-G.ptx"));
  REQUIRE(objection_to(sample).empty());
  const char* chosen = std::getenv("WORKBOOK_FUZZ_ROUNDS");
  const int rounds = chosen == nullptr ? 1000 : std::stoi(chosen);
  const std::regex explained(R"(line \d+ of the PTX|^lacks )");
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    std::mt19937_64 random(round);
    std::string text = sample;
    for (int changes = 0; changes <= round % 3; ++changes) damage(text, random);
    const std::string objection = objection_to(text);
    CAPTURE(round, objection);
    REQUIRE((objection.empty() || std::regex_search(objection, explained)));
    refused += objection.empty() ? 0 : 1;
  }
  CHECK(refused > rounds / 10);
}

TEST_CASE("a kernel with a very long symbol has a short name") {
  std::string symbol = "_ZN7library6kernelIJ";
  for (int i = 0; i < 1000; ++i) symbol += "Li1E";
  CHECK(sim::ptx::plain_name(symbol + "EEEvv") == "kernel");
}
