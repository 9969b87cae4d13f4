#include "chapters/ch07/lab/jobs.hpp"

namespace ch07 {
namespace {

using namespace lab;

// --max-size counts words, and four bytes take the room of one.
template <std::size_t wanted, unsigned distinct>
Comparison counting() {
  const std::size_t n = 4 * fitting(wanted / 4, 4) + wanted % 4;
  const Counting job(n, distinct);
  return compare(count(n) + (distinct == 1 ? " equal bytes" : " random bytes"),
                 job.task(workbook::histogram), "cub::DeviceHistogram",
                 job.task(library_histogram), {.bytes = 1.0 * n});
}

template <bool is_fast, std::size_t wanted>
Comparison scanning() {
  const std::size_t n = fitting(wanted, Scanning::bytes_each);
  const Scanning job(n);
  return compare(count(n) + " words",
                 job.task(is_fast ? workbook::fast_scan : workbook::scan, n),
                 "cub::DeviceScan", job.by_library(n), {.bytes = 8.0 * n});
}

Comparison compacting() {
  const std::size_t n = fitting(1 << 26, Compacting::bytes_each, 8);
  const Compacting job(n);
  return compare(count(n) + " floats, half kept", job.task(workbook::compact),
                 "cub::DeviceSelect", job.by_library(), {.bytes = 6.0 * n});
}

// scan and compact read their input twice, and CUB reads it once. Their targets
// are the ratios of the bytes moved: 8 to 12, and 6 to 10.
const Bench rows{{"histogram", 1.4, counting<1 << 30, 256>},
                 {"histogram", 1.05, counting<1 << 30, 1>},
                 {"histogram", 1.0, counting<100'000'007, 256>},
                 {"scan", 0.67, scanning<false, 1 << 28>},
                 {"compact", 0.6, compacting},
                 {"fast_scan", 1.02, scanning<true, 1 << 28>},
                 {"fast_scan", 1.0, scanning<true, 100'000'007>}};

}  // namespace
}  // namespace ch07
