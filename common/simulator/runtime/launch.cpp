// Checks a launch, queues it, and later runs its blocks in a random order.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "common/simulator/runtime/block.hpp"
#include "common/simulator/runtime/errors.hpp"
#include "common/simulator/runtime/limits.hpp"
#include "common/simulator/runtime/memory.hpp"
#include "common/simulator/runtime/ptx.hpp"
#include "common/simulator/runtime/queue.hpp"
#include "common/simulator/runtime/traffic.hpp"

namespace sim {
namespace {

struct StagedKernel {
  KernelCall call;
  std::vector<std::max_align_t> arguments;
  Trace origin;
};

SIM_STATE std::optional<StagedKernel> staged;
SIM_STATE std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed): see set_seed
Progress progress_so_far;

std::uint64_t volume(dim3 shape) { return std::uint64_t{shape.x} * shape.y * shape.z; }

Region& dynamic_shared_region() {
  static Region& region = allocate(Space::shared, most_shared_bytes, "dynamic shared memory");
  return region;
}

// What is wrong with the shape of a launch, or nothing.
std::string objection(const KernelCall& call, dim3 grid, dim3 block, std::size_t shared_bytes) {
  if (volume(grid) == 0) return "its grid has no blocks";
  if (volume(block) == 0) return "its blocks have no threads";
  if (volume(block) > static_cast<std::uint64_t>(call.max_block_size)) {
    return fmt::format("a block has {} threads, and the limit is {}", volume(block),
                       call.max_block_size);
  }
  if (block.z > max_block_depth) return fmt::format("blockDim.z is over {}", max_block_depth);
  if (grid.x > max_grid_width)
    return fmt::format("gridDim.x is {}, which is over 2^31 - 1", grid.x);
  if (std::max(grid.y, grid.z) > max_grid_height) {
    return fmt::format("gridDim.y or gridDim.z is {}, and the limit is {}",
                       std::max(grid.y, grid.z), max_grid_height);
  }
  if (shared_bytes <= granted_shared_bytes) return "";
  const std::size_t declared = static_shared_bytes(call.mangled_body);
  if (shared_bytes <= default_shared_bytes - std::min(declared, default_shared_bytes)) return "";
  return fmt::format("it asks for {} bytes of shared memory{}, and the limit is {}", shared_bytes,
                     declared > 0 ? fmt::format(" beside the {} of its arrays", declared) : "",
                     std::max(granted_shared_bytes, default_shared_bytes));
}

// Kernels may touch the program's own data, where libraries keep their tables. So a host array with
// static storage must be caught here, among the arguments.
void check_arguments(const StagedKernel& kernel) {
  std::vector<const char*> words(kernel.call.arguments_size / sizeof(char*));
  std::memcpy(static_cast<void*>(words.data()), kernel.arguments.data(),
              words.size() * sizeof(char*));
  for (const char* word : words) {
    if (const std::string problem = bare_symbol_problem(word); !problem.empty()) {
      return report({Severity::fatal, "symbol-address",
                     fmt::format("kernel {} is given {}", kernel.call.name, problem),
                     kernel.origin});
    }
  }
  const auto is_host_global = [](const char* word) {
    return word >= &__data_start && word < &_end;
  };
  if (std::ranges::none_of(words, is_host_global)) return;
  report({Severity::fatal, "host-pointer",
          fmt::format("kernel {} is given a pointer to a host variable", kernel.call.name),
          kernel.origin});
}

// Returns the virtual microseconds that the kernel took.
double run_grid(const StagedKernel& kernel, dim3 grid, dim3 block, std::size_t shared_bytes) {
  KernelCall call = kernel.call;
  call.arguments = kernel.arguments.data();
  gridDim = grid;
  blockDim = block;
  dynamic_shared_region().size = shared_bytes;
  counts.launches.push_back({call.name, kernel.origin, volume(grid), volume(block)});
  if (counting_traffic) begin_kernel_traffic(call.mangled_body);
  ++progress_so_far.launches;

  // A stride with no factor in common with the count visits every block once.
  const std::uint64_t count = volume(grid);
  std::uint64_t stride = random() % count;
  while (std::gcd(stride, count) != 1) ++stride;
  std::uint64_t number = random() % count;
  long long nanoseconds = 0;
  for (std::uint64_t done = 0; done < count && sticky_error == cudaSuccess; ++done) {
    blockIdx = {static_cast<unsigned>(number % grid.x),
                static_cast<unsigned>(number / grid.x % grid.y),
                static_cast<unsigned>(number / grid.x / grid.y)};
    nanoseconds = std::max(nanoseconds, run_block(call, random));
    ++progress_so_far.blocks;
    number = (number + stride) % count;
  }
  return static_cast<double>(nanoseconds) / 1000;
}

}  // namespace

std::size_t granted_shared_bytes = 0;

void stage(const KernelCall& call) {
  // The caller is the kernel's own function, and the launch is in its caller.
  Trace origin = current_trace();
  origin.erase(origin.begin(), std::ranges::find(origin, SIM_CALLER.caller));
  staged = {call, std::vector<std::max_align_t>(call.arguments_size / sizeof(std::max_align_t) + 1),
            origin};
  std::memcpy(staged->arguments.data(), call.arguments, call.arguments_size);
}

void launch(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  // In `c ? a<<<...>>>() : b<<<...>>>()` the second launch() follows the whole expression.
  if (!staged) return;
  const StagedKernel kernel = std::move(*staged);
  staged.reset();
  const std::string name = fmt::format("kernel {}", kernel.call.name);
  api("a kernel launch", [&] {
    const std::string reason = objection(kernel.call, grid, block, shared_bytes);
    if (!reason.empty()) {
      throw Refusal{bad_launch_shape, fmt::format("{} is not launched, because {}", name, reason),
                    volume(grid) == 0 ? "empty-launch" : "bad-launch", kernel.origin};
    }
    check_arguments(kernel);
    enqueue(stream,
            {name, kernel.origin, [=] { return run_grid(kernel, grid, block, shared_bytes); }});
  });
}

void* dynamic_shared_memory() { return dynamic_shared_region().start; }

bool name_dynamic_shared(const char* name, std::size_t element_size) {
  dynamic_shared_region().name = name;
  dynamic_shared_region().element_size = element_size;
  return true;
}

void set_seed(std::uint64_t seed) { random.seed(seed); }

Progress progress() { return {progress_so_far.launches, progress_so_far.blocks, actor >= 0}; }

}  // namespace sim
