// Time a histogram against the number of different values in its input.
#include "chapters/ch07/lab/jobs.hpp"

namespace ch07 {
namespace {

using namespace lab;

void sweep(const std::string& series, Histogram histogram) {
  const std::size_t n = fitting(1 << 26, 1);
  for (unsigned distinct = 1; distinct <= 256; distinct *= 2) {
    record(series, distinct, time(Counting(n, distinct).task(histogram)));
  }
}

void baselines() {
  remark("The input is " + count(fitting(1 << 26, 1)) + " bytes.");
  sweep("global atomics", direct_histogram);
  sweep("CUB", library_histogram);
}

Sentences finding(const Results& results) {
  Sentences sentences;
  for (const char* series : {"global atomics", "CUB", "histogram"}) {
    sentences.push_back(
        say("For {}, the slowest input takes {} times as long as the fastest.",
            {series, figure(results[series].highest().value /
                            results[series].lowest().value)}));
  }
  const Series gain = results["global atomics"] / results["histogram"];
  sentences.push_back(
      say("Against global atomics, histogram is {} times as fast on random "
          "bytes, and {} times on equal ones.",
          {figure(gain.at(256)), figure(gain.at(1))}));
  return sentences;
}

const Lab experiment(
    {.number = 1,
     .name = "contention",
     .title = "A histogram of few values, and of many",
     .x = {"different values", Scale::log2},
     .parts = {{"histogram", [] { sweep("histogram", workbook::histogram); }},
               {"global atomics and CUB", baselines}},
     .finding = finding});

}  // namespace
}  // namespace ch07
