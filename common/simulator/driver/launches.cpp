// Checks a kernel's launch, and makes the work that runs it.
#include <fmt/format.h>

#include <cstring>

#include "common/simulator/driver/device.hpp"
#include "common/simulator/engine/scheduler.hpp"

namespace sim {
namespace {

// The dynamic shared memory that a launch of the function may ask for.
std::size_t dynamic_shared_limit(Device& device, const void* function) {
  const std::size_t declared = device.registry.kernel(function).static_shared_bytes;
  return device.registry.function(function).most_dynamic_shared_bytes.value_or(
      default_shared_bytes - std::min(declared, default_shared_bytes));
}

std::uint64_t blocks_that_fit(const Width& width, const Kernel& kernel,
                              const KernelLaunch& request) {
  const int each =
      occupancy(width, static_cast<int>(volume(request.block)),
                kernel.static_shared_bytes + request.shared_bytes, kernel.on_card.registers);
  return static_cast<std::uint64_t>(width.multiprocessors) * each;
}

// A kernel with __block_size__ is launched with blocks of 1, and its grid may count clusters.
KernelLaunch with_declared_shape(const Kernel& kernel, KernelLaunch request) {
  if (kernel.block && volume(request.block) == 1) request.block = *kernel.block;
  if (kernel.grid_counts_clusters && kernel.cluster) {
    const auto [x, y, z] = *kernel.cluster;
    request.grid = {request.grid.x * x, request.grid.y * y, request.grid.z * z};
  }
  return request;
}

// What is wrong with the shape of a launch, or nothing.
std::string objection(Device& device, const Kernel& kernel, const KernelLaunch& request) {
  const dim3 grid = request.grid;
  const dim3 block = request.block;
  const auto sides = [](dim3 shape) {
    return shape.y * shape.z == 1
               ? ""
               : fmt::format(": it is {} by {} by {}", shape.x, shape.y, shape.z);
  };
  if (volume(grid) == 0) return "its grid has no blocks" + sides(grid);
  if (volume(block) == 0) return "a block has no threads" + sides(block);
  if (const auto [x, y, z] = kernel.block.value_or(block);
      x != block.x || y != block.y || z != block.z)
    return fmt::format("its __block_size__ is {} by {} by {}, and the launch asks for another", x,
                       y, z);
  if (volume(block) > kernel.max_block_size) {
    return fmt::format("a block has {} threads, and the limit is {}", volume(block),
                       kernel.max_block_size);
  }
  if (block.z > max_block_depth) return fmt::format("blockDim.z is over {}", max_block_depth);
  if (grid.x > max_grid_width)
    return fmt::format("gridDim.x is {}, which is over 2^31 - 1", grid.x);
  if (std::max(grid.y, grid.z) > max_grid_height) {
    return fmt::format("gridDim.y or gridDim.z is {}, and the limit is {}",
                       std::max(grid.y, grid.z), max_grid_height);
  }
  const std::size_t limit = dynamic_shared_limit(device, request.function);
  if (request.shared_bytes <= limit) return "";
  const std::size_t declared = kernel.static_shared_bytes;
  return fmt::format(
      "it asks for {} bytes of shared memory{}, and the limit is {}", request.shared_bytes,
      declared > 0 ? fmt::format(" beside the {} of its arrays", counted(declared, "byte")) : "",
      limit + declared);
}

// A cluster's size that has not been given is 0 on all sides.
bool is_given(dim3 cluster) { return (cluster.x | cluster.y | cluster.z) != 0; }

// From __cluster_dims__ or from cudaFuncSetAttribute.
dim3 required_cluster(Device& device, const void* function) {
  const auto [x, y, z] = device.registry.function(function).cluster;
  return device.registry.kernel(function).cluster.value_or(dim3(x, y, z));
}

dim3 cluster_of(Device& device, const KernelLaunch& request) {
  return request.cluster && is_given(*request.cluster) ? *request.cluster
                                                       : required_cluster(device, request.function);
}

// `largest` is the limit for a kernel that allows clusters that are not portable.
std::string objection_to_cluster(Device& device, const KernelLaunch& request,
                                 std::uint64_t largest) {
  const Kernel& kernel = device.registry.kernel(request.function);
  const dim3 cluster = cluster_of(device, request);
  const auto sides = [](dim3 shape) {
    return fmt::format("{} by {} by {}", shape.x, shape.y, shape.z);
  };
  if (!is_given(cluster)) return kernel.needs_cluster ? "it needs the size of a cluster" : "";
  if (volume(cluster) == 0) return "a cluster has no blocks: it is " + sides(cluster);
  if (const dim3 required = required_cluster(device, request.function);
      is_given(required) && sides(required) != sides(cluster))
    return fmt::format("its {} are {}, and the launch asks for {}",
                       kernel.cluster ? "__cluster_dims__" : "required cluster dimensions",
                       sides(required), sides(cluster));
  if (request.grid.x % cluster.x != 0 || request.grid.y % cluster.y != 0 ||
      request.grid.z % cluster.z != 0)
    return fmt::format("its grid of {} blocks is not made of whole clusters of {}",
                       sides(request.grid), sides(cluster));
  if (kernel.max_cluster_size != 0 && volume(cluster) > kernel.max_cluster_size)
    return fmt::format("a cluster has {} blocks, and its __launch_bounds__ allow {}",
                       volume(cluster), kernel.max_cluster_size);
  const bool allows_large = device.registry.function(request.function).allows_large_clusters;
  if (volume(cluster) <= (allows_large ? largest : most_portable_cluster)) return "";
  return fmt::format(
      "a cluster has {} blocks. The limit is {}, or {} with "
      "cudaFuncAttributeNonPortableClusterSizeAllowed",
      volume(cluster), most_portable_cluster, largest_cluster);
}

void check_shape(Device& device, const Kernel& kernel, const KernelLaunch& request) {
  const auto refuse = [&](cudaError_t error, const std::string& reason) {
    throw ApiError{error, fmt::format("kernel {} is not launched, because {}", kernel.name, reason),
                   volume(request.grid) == 0 ? Code::empty_launch : Code::bad_launch,
                   request.origin};
  };
  if (const std::string reason = objection(device, kernel, request); !reason.empty())
    refuse(bad_launch_shape, reason);
  if (const std::string reason = objection_to_cluster(device, request, largest_cluster);
      !reason.empty())
    refuse(cudaErrorInvalidClusterSize, reason);
  const std::uint64_t most_threads = most_warps_with(kernel.on_card.registers) * warp_size;
  if (volume(request.block) > most_threads) {
    throw ApiError{
        cudaErrorLaunchOutOfResources,
        fmt::format("kernel {} is not launched, because each thread needs {} registers. "
                    "There are enough for {} threads, and a block has {}",
                    kernel.name, kernel.on_card.registers, most_threads, volume(request.block)),
        Code::too_many_registers, request.origin};
  }
  const std::uint64_t room = blocks_that_fit(device.card.width, kernel, request);
  if (request.is_cooperative && volume(request.grid) > room) {
    refuse(cudaErrorCooperativeLaunchTooLarge,
           fmt::format("its {} blocks must all be resident, and this card holds {}",
                       volume(request.grid), room));
  }
}

std::vector<std::byte> copy_arguments(Device& device, const Kernel& kernel,
                                      const KernelLaunch& request) {
  std::vector<std::byte> bytes(kernel.arguments->size);
  std::span left(request.arguments);
  for (const auto& parameter : kernel.parameters) {
    if (left.size() < parameter.bytes)
      throw ApiError{cudaErrorInvalidValue, "an argument is missing"};
    std::memcpy(&bytes[parameter.offset], left.data(), parameter.bytes);
    left = left.subspan(parameter.bytes);
  }
  for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += sizeof(Address)) {
    const void* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), &bytes[at], sizeof pointer);
    const Address word = address_of(device.context.memory.host->as_operand(pointer));
    if (const Region* variable = device.registry.variable_copied_at(word)) {
      device.report({Severity::fatal, Code::symbol_address,
                     fmt::format("kernel {} is given the address of {} as host code sees it",
                                 kernel.name, variable->name),
                     request.origin});
    }
  }
  return bytes;
}

void count_repeats(Device& device, Registry::Function& function,
                   const std::vector<std::byte>& arguments) {
  std::uint64_t& repeats = device.context.progress.repeats;
  repeats = std::exchange(function.latest_arguments, arguments) == arguments ? repeats + 1 : 0;
}

// cudaMalloc knows only bytes. Reports count in the elements that the latest kernel sees there.
void learn_element_sizes(Device& device, const Kernel& kernel,
                         const std::vector<std::byte>& arguments) {
  for (std::size_t i = 0; i < kernel.element_sizes.size(); ++i) {
    if (kernel.element_sizes[i] == 0) continue;
    Address address = 0;
    std::memcpy(&address, &arguments[kernel.parameters[i].offset], sizeof address);
    Region* region = device.context.memory.find(address);
    if (region != nullptr && !region->origin.empty() && !region->is_described)
      region->shape = {kernel.element_sizes[i]};
  }
}

// Cooperative groups expect the size of this memory in its first word, and count in its second.
Region& make_grid_barrier(Device& device) {
  const std::array<std::uint32_t, 2> words{sizeof words, 0};
  Region* region =
      device.context.memory.allocate(Space::device, sizeof words, "the grid's barrier");
  if (region == nullptr) throw Unsupported{"allocating more memory, for a grid's barrier"};
  region->starts_initialised = true;
  std::memcpy(region->bytes, words.data(), sizeof words);
  return *region;
}

// Returns the virtual nanoseconds that it took.
std::uint64_t run_as_planned(Device& device, const Registry::Function& function, const Grid& grid) {
  Schedule schedule;
  for (LaunchPolicy* policy : device.policies)
    policy->plan({grid, *function.object->module, function.symbol}, schedule);
  if (schedule.is_skipped) return 0;
  const GridOutcome outcome = run_grid(device.context, grid, schedule);
  if (!outcome.is_finished) std::ranges::for_each(device.policies, &LaunchPolicy::on_unfinished);
  return outcome.nanoseconds;
}

double run_kernel(Device& device, const void* function, Grid grid,
                  const std::vector<std::byte>& arguments, bool is_cooperative) {
  std::ranges::copy(arguments, grid.kernel->arguments->bytes);
  grid.others_may_write = device.queue.has_work_beside(*grid.operation);
  Region* barrier = is_cooperative ? &make_grid_barrier(device) : nullptr;
  if (barrier != nullptr) grid.grid_barrier = barrier->start;
  learn_element_sizes(device, *grid.kernel, arguments);
  const std::uint64_t nanoseconds =
      run_as_planned(device, device.registry.function(function), grid);
  if (barrier != nullptr) device.release(*barrier);
  return static_cast<double>(nanoseconds) / 1000;
}

}  // namespace

Work kernel_work(Device& device, const KernelLaunch& launch) {
  Kernel& kernel = device.registry.kernel(launch.function);
  const KernelLaunch request = with_declared_shape(kernel, launch);
  check_shape(device, kernel, request);
  const dim3 cluster = cluster_of(device, request);
  const Grid grid{.kernel = &kernel,
                  .dynamic_shared_bytes = request.shared_bytes,
                  .most_resident_blocks = blocks_that_fit(large_width, kernel, request),
                  .multiprocessors = device.card.width.multiprocessors,
                  .stack_bytes = device.stack_bytes,
                  .has_explicit_cluster = is_given(cluster)};
  const std::vector<std::byte> arguments = copy_arguments(device, kernel, request);
  count_repeats(device, device.registry.function(request.function), arguments);
  const auto run = [&device, grid, function = request.function,
                    is_cooperative = request.is_cooperative](const Operation& operation) {
    Grid running = grid;
    running.operation = &operation;
    return run_kernel(device, function, running, operation.arguments, is_cooperative);
  };
  return {{.name = "kernel " + kernel.name,
           .origin = request.origin,
           .kernel = kernel.name,
           .grid = request.grid,
           .block = request.block,
           .arguments = arguments,
           .cluster = is_given(cluster) ? cluster : dim3(),
           .may_start_early = request.may_start_early},
          run,
          cudaGraphNodeTypeKernel};
}

KernelInfo Driver::kernel(const void* function) {
  Registry& registry = device_.registry;
  const Kernel& own = registry.kernel(function);
  KernelInfo about;
  cudaFuncAttributes& attributes = about.attributes;
  attributes.maxThreadsPerBlock = std::min(static_cast<int>(own.max_block_size),
                                           most_warps_with(own.on_card.registers) * warp_size);
  attributes.sharedSizeBytes = own.static_shared_bytes;
  attributes.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(device_, function));
  attributes.numRegs = own.on_card.registers;
  attributes.ptxVersion = registry.load(*registry.function(function).object).syntax().architecture;
  attributes.binaryVersion = device_.card.architecture;
  attributes.clusterDimMustBeSet = own.needs_cluster || own.cluster ? 1 : 0;
  const dim3 cluster = required_cluster(device_, function);
  attributes.requiredClusterWidth = static_cast<int>(cluster.x);
  attributes.requiredClusterHeight = static_cast<int>(cluster.y);
  attributes.requiredClusterDepth = static_cast<int>(cluster.z);
  attributes.nonPortableClusterSizeAllowed =
      registry.function(function).allows_large_clusters ? 1 : 0;
  for (const auto& parameter : own.parameters) {
    about.parameter_sizes.push_back(parameter.bytes);
    about.parameter_offsets.push_back(parameter.offset);
  }
  about.symbol = registry.function(function).symbol.c_str();
  return about;
}

void Driver::allow_large_clusters(const void* function, bool allows) {
  device_.registry.function(function).allows_large_clusters = allows;
}

void Driver::set_cluster_side(const void* function, int axis, int blocks) {
  if (blocks < 0) throw ApiError{cudaErrorInvalidValue, "the size is negative"};
  const std::optional<dim3> declared = device_.registry.kernel(function).cluster;
  if (declared &&
      std::cmp_not_equal(std::array{declared->x, declared->y, declared->z}[axis], blocks))
    throw ApiError{cudaErrorInvalidValue, "the kernel's __cluster_dims__ give another size"};
  device_.registry.function(function).cluster[axis] = blocks;
}

std::uint64_t Driver::cluster_size(const KernelLaunch& launch) {
  if (volume(launch.grid) == 0) throw ApiError{cudaErrorInvalidValue, "the grid has no blocks"};
  if (const std::string reason = objection_to_cluster(device_, launch, UINT64_MAX); !reason.empty())
    throw ApiError{cudaErrorInvalidClusterSize, "the kernel cannot be launched, because " + reason};
  return volume(cluster_of(device_, launch));
}

void Driver::set_dynamic_shared_limit(const void* function, int bytes) {
  if (bytes < 0) throw ApiError{cudaErrorInvalidValue, "the size is negative"};
  require_shared_memory(device_.card,
                        bytes + device_.registry.kernel(function).static_shared_bytes);
  device_.registry.function(function).most_dynamic_shared_bytes = bytes;
}

}  // namespace sim
