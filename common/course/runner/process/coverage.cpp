// The hooks of -fsanitize-coverage=trace-pc,trace-cmp, which tell the search what the answer's host
// code runs and compares with. Each basic block also counts as work.
#include <utility>

#include "common/course/runner/process/process.hpp"

namespace runner {
namespace {

// A set that needs no lock, though host code may have threads. When full it takes no more.
struct Words {
  static constexpr std::size_t size = 1 << 14;

  void insert(std::uint64_t word) {
    if (word == 0 || count >= size / 2) return;
    std::size_t slot = word * 0x9e3779b97f4a7c15 >> 50;
    while (slots[slot] != 0 && slots[slot] != word) slot = (slot + 1) % size;
    if (slots[slot] == 0) slots[slot] = in_order[count++] = word;
  }

  void add_news(Message& message) {
    const std::size_t end = count;
    const std::size_t start = std::min(sent.exchange(end), end);
    message.put(std::span(in_order + start, in_order + end));
  }

  std::uint64_t slots[size];
  std::uint64_t in_order[size];
  std::size_t count;
  std::atomic<std::size_t> sent;
};

constinit Words host_blocks{};
constinit Words host_constants{};

constexpr std::uint64_t most_unreported_work = 1 << 20;

constinit bool is_watched = false;
constinit thread_local std::uint64_t unreported_work = 0;
constinit bool has_new_operands = false;

void note_constant(std::uint64_t constant) {
  if (is_watched) host_constants.insert(constant);
}

constinit std::uint64_t latest_operands[Words::size];  // by the place of the comparison

void note_operands(const void* place, std::uint64_t left, std::uint64_t right) {
  if (!is_watched) return;
  std::uint64_t& latest = latest_operands[reinterpret_cast<std::uintptr_t>(place) % Words::size];
  const std::uint64_t operands = left * 0x9e3779b97f4a7c15 + right;
  if (latest != operands) has_new_operands = true;
  latest = operands;
}

}  // namespace

void count_host_code(bool counts) { is_watched = counts; }

void add_coverage(HostState state, Message& message) {
  state.work = std::exchange(unreported_work, 0);
  state.has_news = std::exchange(has_new_operands, false) ? 1 : 0;
  message.put(state);
  host_blocks.add_news(message);
  host_constants.add_news(message);
}

}  // namespace runner

void sim::host::spend(std::uint64_t work) {
  runner::unreported_work += work;
  if (runner::unreported_work >= runner::most_unreported_work)
    runner::ask_judge(runner::Message(runner::Kind::progress));
}

namespace runner {

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

void __sanitizer_cov_trace_pc() {
  if (!is_watched) return;
  host_blocks.insert(offset_in_answer(__builtin_return_address(0)));
  sim::host::spend(1);
}

#define SIM_COMPARISONS(bytes, T)                                    \
  void __sanitizer_cov_trace_const_cmp##bytes(T constant, T value) { \
    note_constant(constant);                                         \
    note_operands(__builtin_return_address(0), constant, value);     \
  }                                                                  \
  void __sanitizer_cov_trace_cmp##bytes(T left, T right) {           \
    note_operands(__builtin_return_address(0), left, right);         \
  }
SIM_COMPARISONS(1, std::uint8_t)
SIM_COMPARISONS(2, std::uint16_t)
SIM_COMPARISONS(4, std::uint32_t)
SIM_COMPARISONS(8, std::uint64_t)
void __sanitizer_cov_trace_cmpf(float left, float right) {
  note_operands(__builtin_return_address(0), __builtin_bit_cast(std::uint32_t, left),
                __builtin_bit_cast(std::uint32_t, right));
}
void __sanitizer_cov_trace_cmpd(double left, double right) {
  note_operands(__builtin_return_address(0), __builtin_bit_cast(std::uint64_t, left),
                __builtin_bit_cast(std::uint64_t, right));
}

// The table holds the number of cases, their width in bits, and the cases.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* table) {
  note_operands(__builtin_return_address(0), 0, value);
  for (std::uint64_t i = 0; i < table[0]; ++i) note_constant(table[2 + i]);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace runner
