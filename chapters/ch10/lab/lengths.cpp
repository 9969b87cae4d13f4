// Time attention on the same number of rows, cut into longer and longer texts.
#include "chapters/ch10/contract.hpp"
#include "common/lab/problems/attention.hpp"

namespace ch10 {
namespace {

using namespace lab;

constexpr std::size_t width = 64;

void sweep(const std::string& name, Attention attention) {
  const std::size_t rows = fitting(width << 16, Sequences::bytes_each) / width;
  const Sequences sequences(rows, width);
  for (const bool causal : {false, true}) {
    for (std::size_t length = 16;
         length <= std::min<std::size_t>(rows, 1 << 14); length *= 2) {
      const Timing timing = time(sequences.task(attention, length, causal));
      record(causal ? name + ", causal" : name, length, timing);
      if (timing.is_long()) break;
    }
  }
}

Sentences finding(const Results& results) {
  const Series fast = results["fast_attention"];
  const Point gain = (results["attention"] / fast).last();
  const Series masked = results["fast_attention, causal"] / fast;
  return {
      say("At a length of {}, fast_attention is {} times as fast as attention.",
          {count(gain.x), figure(gain.value)}),
      say("With the mask, it takes {}% as long at a length of {}, and {}% at a "
          "length of {}.",
          {figure(100 * masked.first().value), count(masked.first().x),
           figure(100 * masked.last().value), count(masked.last().x)})};
}

const Lab experiment(
    {.number = 1,
     .name = "lengths",
     .title = "Attention on a fixed number of rows of 64",
     .x = {"length", Scale::log2},
     .parts = {{"attention", [] { sweep("attention", workbook::attention); }},
               {"fast_attention",
                [] { sweep("fast_attention", workbook::fast_attention); }}},
     .finding = finding});

}  // namespace
}  // namespace ch10
