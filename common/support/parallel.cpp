#include "common/support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace sys {

std::size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

void in_parallel(std::size_t jobs, std::size_t workers,
                 const std::function<void(std::size_t job, std::size_t worker)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_jobs = [&](std::size_t worker) {
    try {
      for (std::size_t job = next++; job < jobs; job = next++) work(job, worker);
    } catch (...) {
      next = jobs;
      throw;
    }
  };
  std::vector<std::future<void>> threads(std::min(workers, jobs));
  for (std::size_t worker = 0; worker < threads.size(); ++worker) {
    threads[worker] = std::async(std::launch::async, take_jobs, worker);
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace sys
