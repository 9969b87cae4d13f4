// Time attention on the same number of rows, cut into longer and longer texts.
#include "chapters/ch10/contract.hpp"
#include "common/lab/lab.hpp"
#include "common/lab/measure/halves.hpp"

namespace ch10 {
namespace {

using namespace lab;

constexpr std::size_t width = 64;

void sweep(const std::string& name, decltype(&workbook::attention) attention) {
  const std::size_t n = fitting(width << 16, 4 * sizeof(__half));
  const DeviceBuffer<__half> q = random_halves(n, 3);
  const DeviceBuffer<__half> k = random_halves(n, 3);
  const DeviceBuffer<__half> v = random_halves(n, 1);
  const DeviceBuffer<__half> out(n);
  const std::size_t rows = n / width;
  for (const bool causal : {false, true}) {
    for (std::size_t length = 16;
         length <= std::min<std::size_t>(rows, 1 << 14); length *= 2) {
      const std::size_t heads = rows / length;
      const auto run = [&] {
        attention(q.data(), k.data(), v.data(), out.data(),
                  static_cast<int>(heads), static_cast<int>(length), width,
                  causal, stream());
      };
      // The query in the middle of the last head.
      const auto verify = [&] {
        const std::size_t head = (heads - 1) * length * width;
        const std::size_t row = head + length / 2 * width;
        expect_attention(q.data() + row, k.data() + head, v.data() + head,
                         out.data() + row, causal ? length / 2 + 1 : length,
                         width);
      };
      const Timing timing = time({run, [&] { poison(out.data(), n); }, verify});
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
