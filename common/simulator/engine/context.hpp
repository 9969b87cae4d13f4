// What all kernels share.
#pragma once

#include <driver_types.h>

#include <deque>
#include <random>

#include "common/simulator/engine/memory/memory.hpp"
#include "common/simulator/include/observer.hpp"
#include "common/simulator/include/pass.hpp"
#include "common/simulator/include/progress.hpp"
#include "common/simulator/include/texture.hpp"

namespace sim {

class Warp;

// Thrown to end a kernel, once the observers have been told why.
struct KernelStopped {
  cudaError_t error;
};

// For malloc in kernels.
struct Heap {
  std::size_t bytes = 8 << 20;
  std::size_t bytes_in_use = 0;
  bool has_been_used = false;
};

struct Context {  // NOLINT(bugprone-random-generator-seed): a run must be repeatable
  Memory memory;
  Observers observers;
  std::vector<Pass*> passes;
  std::deque<Site> sites;
  std::deque<Texture> textures;  // and surfaces; an object is its number here, from 1
  std::mt19937_64 random;        // see Simulation::set_seed()
  Progress progress;
  Heap heap;
  Warp* running = nullptr;
  bool switches_before_swaps = false;
  std::uint64_t async_work_started = 0;

  std::uint64_t most_work = UINT64_MAX;  // see limit_work()
  void (*on_excess)() = nullptr;

  void spend(std::uint64_t work) {
    progress.work += work;
    if (progress.work > most_work) on_excess();
  }

  const Site& add_site(Trace trace) {
    return sites.emplace_back(Site{static_cast<std::uint32_t>(sites.size() + 1), std::move(trace)});
  }
};

}  // namespace sim
