#include <fmt/format.h>

#include <bit>
#include <boost/crc.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <map>
#include <sstream>

#include "common/simulator/isa/instructions/rounding.hpp"
#include "common/support/files.hpp"
#include "tests/instructions/machines.hpp"

using namespace instructions;

namespace {

constexpr std::size_t recorded_threads = 96;  // of an approximate instruction

std::uint64_t scalar_at(const Words& words, std::size_t at) {
  return std::uint64_t{words[at + 1]} << 32 | words[at];
}

double as_number(const std::string& type, std::uint64_t bits) {
  if (type == "f64") return std::bit_cast<double>(bits);
  if (type == "bf16") return sim::bfloat_format.widen(bits);
  return type == "f32" ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                       : sim::half_format.widen(bits);
}

// PTX does not say which NaN a double becomes.
Words with_one_nan(const Case& instruction, Words results) {
  for (std::size_t at = 0; at < results.size() && instruction.result_type == "f64"; at += 2) {
    if (std::isnan(as_number("f64", scalar_at(results, at))))
      results[at] = results[at + 1] = UINT32_MAX;
  }
  return results;
}

// A checksum of the results, or some of the results themselves if they are approximate.
std::string record_of(const Case& instruction, const Words& results) {
  if (!instruction.is_approximate()) {
    const Words plain = with_one_nan(instruction, results);
    boost::crc_32_type checksum;
    checksum.process_bytes(plain.data(), plain.size() * sizeof plain[0]);
    return fmt::format("{:08x}", checksum.checksum());
  }
  std::string record;
  for (std::size_t thread = 0; thread < recorded_threads; ++thread) {
    record += fmt::format("{}{:x}", thread == 0 ? "" : " ",
                          scalar_at(results, thread * words_per_thread));
  }
  return record;
}

std::string name_of(const Case& instruction) {
  return instruction.result_type + ": " + instruction.text;
}

bool is_close(const Case& instruction, std::uint64_t operand, std::uint64_t ours,
              std::uint64_t theirs) {
  const auto [relative, absolute, domain] = instruction.tolerance;
  const double x = as_number(instruction.type, ours);
  const double y = as_number(instruction.type, theirs);
  if (x == y || (std::isnan(x) && std::isnan(y))) return true;
  if (domain != 0 && std::abs(as_number(instruction.type, operand)) > domain) return true;
  return std::isfinite(y) && std::abs(x - y) <= relative * std::abs(y) + absolute;
}

// The first thread whose results differ, or nothing. `theirs` may be for the first threads only.
std::string difference(const Case& instruction, const Words& theirs) {
  const Operands operands = operands_of(instruction);
  const Words ours = with_one_nan(instruction, run_on_engine(instruction));
  const Words expected = with_one_nan(instruction, theirs);
  for (std::size_t at = 0; at < expected.size(); at += 2) {
    const std::size_t first = at - at % words_per_thread;
    const std::uint64_t x = scalar_at(ours, at);
    const std::uint64_t y = scalar_at(expected, at);
    if (x == y || (instruction.is_approximate() &&
                   is_close(instruction, scalar_at(operands[0], first), x, y)))
      continue;
    return fmt::format(
        "thread {}, word {}: a = {:x}, b = {:x}, c = {:x} give {:x}, and on the card {:x}",
        at / words_per_thread, at - first, scalar_at(operands[0], first),
        scalar_at(operands[1], first), scalar_at(operands[2], first), x, y);
  }
  return "";
}

Words results_in(const std::string& record) {
  Words results;
  std::istringstream values(record);
  for (std::uint64_t value = 0; values >> std::hex >> value;) {
    results.insert(results.end(),
                   {std::uint32_t(value), std::uint32_t(value >> 32), 0, 0, 0, 0, 0, 0});
  }
  return results;
}

}  // namespace

TEST_CASE("every instruction gives what it gave on the recorded card") {
  std::map<std::string, std::string> records;
  for (const std::string& line : sys::lines_of(sys::read_file(RECORDED_ANSWERS))) {
    if (!line.starts_with('#'))
      records[line.substr(0, line.find('\t'))] = line.substr(line.find('\t') + 1);
  }
  REQUIRE(records.size() == all_cases().size());
  for (const Case& instruction : all_cases()) {
    INFO(name_of(instruction));
    const std::string& record = records.at(name_of(instruction));
    if (instruction.is_approximate()) {
      CHECK_THAT(difference(instruction, results_in(record)), Catch::Matchers::Equals(""));
    } else {
      CHECK(record_of(instruction, run_on_engine(instruction)) == record);
    }
  }
}

TEST_CASE("every instruction gives what it gives on this card") {
  if (card().architecture < 89) SKIP("there is no GPU of sm_89 or newer");
  for (const Case& instruction : all_cases()) {
    if (instruction.architecture > card().architecture) continue;
    INFO(name_of(instruction));
    CHECK_THAT(difference(instruction, run_on_card(instruction)), Catch::Matchers::Equals(""));
  }
}

TEST_CASE("record this card's answers", "[.record]") {
  REQUIRE(card().architecture >= 90);
  std::string text = "# Made on an " + card().name + " by: instructions_tests [record]\n";
  for (const Case& instruction : all_cases())
    text += name_of(instruction) + '\t' + record_of(instruction, run_on_card(instruction)) + '\n';
  sys::write_file(RECORDED_ANSWERS, text);
}
