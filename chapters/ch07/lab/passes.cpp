// Time the two scans against their length, beside a plain copy of the data.
#include <numeric>

#include "chapters/ch07/lab/jobs.hpp"

namespace ch07 {
namespace {

using namespace lab;

template <typename MakeTask>
void sweep(const std::string& series, MakeTask make_task) {
  const Scanning job(fitting(1 << 28, Scanning::bytes_each));
  for (const std::size_t n : sizes(1 << 10, job.in().size(), 4)) {
    record(series, n, time(make_task(job, n)));
  }
}

void sweep_answer(const std::string& name, decltype(&workbook::scan) scan) {
  sweep(name,
        [=](const Scanning& job, std::size_t n) { return job.task(scan, n); });
}

void on_one_core() {
  const Scanning job(fitting(1 << 24, Scanning::bytes_each, 8));
  const std::vector<std::uint32_t> in =
      to_host(job.in().data(), job.in().size());
  for (const std::size_t n : sizes(1 << 10, in.size(), 4)) {
    const auto first = in.begin();
    const auto last = first + static_cast<std::ptrdiff_t>(n);
    std::vector<std::uint32_t> out(n);
    const Task task{[&] { std::inclusive_scan(first, last, out.begin()); },
                    [&] { ++out.back(); },
                    [&] {
                      expect(out.back() == std::reduce(first, last),
                             "the CPU's last sum is wrong");
                    }};
    record("one core", n, time(task, by_host_clock));
  }
}

void baselines() {
  sweep("CUB", std::mem_fn(&Scanning::by_library));
  sweep("a copy", std::mem_fn(&Scanning::copying));
  on_one_core();
}

Sentences finding(const Results& results) {
  Sentences sentences;
  for (const char* series : {"scan", "fast_scan", "CUB"}) {
    const Point ratio = (results[series] / results["a copy"]).last();
    sentences.push_back(say("At n = {}, {} takes {} times as long as a copy.",
                            {count(ratio.x), series, figure(ratio.value)}));
  }
  sentences.push_back(say(
      "With the data already on the card, fast_scan wins against one core {}.",
      {wins(results["fast_scan"], results["one core"], "n")}));
  return sentences;
}

const Lab experiment(
    {.number = 2,
     .name = "passes",
     .title = "A scan in several passes, and in one",
     .x = {"n", Scale::log2},
     .parts = {{"scan", [] { sweep_answer("scan", workbook::scan); }},
               {"fast_scan",
                [] { sweep_answer("fast_scan", workbook::fast_scan); }},
               {"CUB, a copy and the CPU", baselines}},
     .finding = finding});

}  // namespace
}  // namespace ch07
