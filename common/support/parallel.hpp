// Shares jobs out among threads.
#pragma once

#include <cstddef>
#include <functional>

namespace sys {

// At least 1.
std::size_t core_count();

// Starts jobs 0 to `jobs` - 1 in order, on at most `workers` threads, and waits for them. Once a
// job throws, no more are started, and the exception comes out when those under way have ended.
void in_parallel(std::size_t jobs, std::size_t workers,
                 const std::function<void(std::size_t job, std::size_t worker)>& work);

}  // namespace sys
