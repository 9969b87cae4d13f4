#include "chapters/ch08/contract.hpp"
#include "tests/ch08/softmax_checks.hpp"
#include "tests/ch08/topics.hpp"

using namespace grading;
using namespace ch08;
using workbook::fast_softmax;

TEST_CASE("fast_softmax is right for any shape, for large values and for -infinity", "[answers]") {
  check_small_shapes(fast_softmax);
}

TEST_CASE("fast_softmax can be captured in a graph", "[answers][graph]") {
  check_softmax(fast_softmax, {{6, 100}});
}

TEST_CASE("fast_softmax is right for long rows, and for many", "[answers][large]") {
  for (const std::size_t columns : {4097, 70'001}) check_each_kind(fast_softmax, {{1, columns}});
  check_softmax(fast_softmax, {{5003, 9}});
}

TEST_CASE("fast_softmax is right when each call's rows need more shared memory",
          "[answers][large]") {
  for (const std::size_t columns : {9001, 11'003, 13'001, 15'013, 24'001})
    check_softmax(fast_softmax, {{1, columns}}, Values::small);
}

TEST_CASE("fast_softmax is right on every path, up to 2^32 values", "[answers][search]") {
  search_shapes(fast_softmax);
}

TEST_CASE("fast_softmax is right with the card full of blocks", "[answers][gpu]") {
  for (const std::size_t columns : {7, 1000, 5001})
    check_softmax(fast_softmax, {{3'000'000 / columns, columns}});
}

TEST_CASE("fast_softmax loads a short row once, a long one twice, and stores once", "[technique]") {
  for (const std::size_t columns : {32, 1024, 4096, 5000, 70'001}) {
    const std::size_t rows = std::max<std::size_t>(16'384 / columns, 2);
    const Activity activity = check_softmax(fast_softmax, {{rows, columns}}, Values::small);
    const auto bytes = static_cast<double>(rows * columns * sizeof(float));
    const sim::Trace& where = main_launch(activity).where;

    const bool is_short = columns <= 4096;
    const double loads = static_cast<double>(loaded_bytes(activity, "in")) / bytes;
    expect_technique(
        loads <= (is_short ? 1.5 : 2.5),
        {is_short ? read_again : read_three_times,
         fmt::format("each value of in is loaded {:.3g} times on average, where {} would do", loads,
                     is_short ? "once" : "twice"),
         where});
    const double stores = static_cast<double>(activity.bytes_written) / bytes;
    expect_technique(
        stores <= 1.5,
        {not_fused,
         fmt::format(
             "{:.3g} values are stored to global memory for each result, where one would do",
             stores),
         where});
    if (columns != 1024) continue;
    for (const char* buffer : {"in", "out"}) expect_coalesced(activity, buffer);
    note_cost(activity);
  }
}

TEST_CASE("fast_softmax beats the CPU, and comes near a copy", "[speed]") {
  check_speed(fast_softmax, 1000);
  for (const std::size_t columns : {32, 1000}) check_speed(fast_softmax, columns, 0.4);
  check_speed(fast_softmax, 50'257, 0.25);
}

TEST_CASE("fast_softmax is right in ordinary cases", "[.ordinary]") {
  for (const std::size_t columns : {100, 1024})
    check_softmax(fast_softmax, {{64, columns}}, Values::small);
}

TEST_CASE("fast_softmax is profiled", "[.profile]") { profile_chosen_case(fast_softmax); }

TEST_CASE("fast_softmax runs a chosen case", "[.run]") { run_chosen_case(fast_softmax); }
