// What Sample and search() need from a back end. A GPU runs everything whole, and sees nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "common/simulator/include/child.hpp"

namespace grading::backend {

struct SampleOutcome {
  bool has_failed = false;
  bool has_new_code = false;  // something ran for the first time
  bool has_new_grid = false;
  std::uint64_t work = 0;
  std::uint64_t kernels = 0;  // a hash of the set that it launches
  std::uint64_t most_blocks = 0;
  std::vector<std::uint64_t> constants = {};  // that the code compares with
};

// Runs `body` in a copy of the process, where operations are cut short after this much work. With
// 0, none is, and every check is made.
SampleOutcome run_as_sample(std::uint64_t work_of_operation, const std::function<void()>& body);

// Ends a copy. In the original it returns. An inconclusive sample fails nobody, but it is counted,
// and the student is told the reason.
void leave_sample(sim::ChildStatus status, std::string_view reason = {});

// Whether operations may be cut short.
bool is_sample();

// A sample's calls have no Activity, which takes time to count, until this is called.
void count_activity();

// Makes untouched_byte() and final_bytes() work on a described allocation.
void follow(void* start);

// Makes a described allocation hold `period` over and over.
void fill_periodically(void* start, std::size_t bytes, std::span<const std::byte> period);

// Whether nothing of the latest call was left out.
bool is_whole();

// The offset of a byte that the latest call would not have touched, even if it had been whole.
std::optional<std::size_t> untouched_byte(const void* array);

// The offsets of some bytes that a call which was cut short has given their final values.
std::vector<std::size_t> final_bytes(const void* array);

// Reads device memory, without that counting as the student's doing.
void peek(void* target, const void* source, std::size_t bytes);

}  // namespace grading::backend
