// The runtime's functions that ask about a kernel.
#include <algorithm>
#include <ranges>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

// There is no L1 cache here to share the memory with, so these are only remembered.
struct Carveouts {
  std::map<const void*, int> by_kernel;
};

int& carveout_of(const void* function) {
  return until_reset<Carveouts>()
      .by_kernel.try_emplace(function, cudaSharedmemCarveoutDefault)
      .first->second;
}

int resident_blocks(const cudaFuncAttributes& kernel, int block_size, std::size_t shared_bytes) {
  refuse_if(block_size <= 0, "the block has no threads");
  const bool can_launch = block_size <= max_block_size &&
                          std::cmp_less_equal(shared_bytes, kernel.maxDynamicSharedSizeBytes);
  return can_launch ? occupancy(driver().info().card.width, block_size,
                                kernel.sharedSizeBytes + shared_bytes, kernel.numRegs)
                    : 0;
}

void set_cluster_attribute(const void* function, cudaFuncAttribute attribute, int value) {
  require_clusters();
  if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
    return driver().allow_large_clusters(function, value != 0);
  if (attribute != cudaFuncAttributeClusterSchedulingPolicyPreference) {
    const int axis = attribute - cudaFuncAttributeRequiredClusterWidth;
    if (axis < 0 || axis > 2) throw Unsupported{"this attribute of a kernel"};
    driver().set_cluster_side(function, axis, value);
  }
}

// Refuses a cluster that does not suit the kernel or the grid.
std::uint64_t cluster_size(const void* function, const cudaLaunchConfig_t& config) {
  require_clusters();
  KernelLaunch launch{function, config.gridDim};
  for (const cudaLaunchAttribute& attribute : given(config.attrs, config.numAttrs))
    apply_attribute(launch, attribute.id, attribute.val);
  return driver().cluster_size(launch);
}

// In the whole card.
int resident_blocks(const cudaFuncAttributes& kernel, const cudaLaunchConfig_t& config) {
  const dim3 block = config.blockDim;
  return driver().info().card.width.multiprocessors *
         resident_blocks(kernel, static_cast<int>(block.x * block.y * block.z),
                         config.dynamicSmemBytes);
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api(__func__, [&] {
    given(attributes) = driver().kernel(function).attributes;
    attributes->preferredShmemCarveout = carveout_of(function);
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&] {
    driver().kernel(function);
    refuse_if(attribute < cudaFuncAttributeMaxDynamicSharedMemorySize ||
                  attribute >= cudaFuncAttributeMax,
              "a kernel has no such attribute");
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
      return driver().set_dynamic_shared_limit(function, value);
    if (attribute != cudaFuncAttributePreferredSharedMemoryCarveout)
      return set_cluster_attribute(function, attribute, value);
    refuse_if(value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared,
              "a carveout is a percentage, or -1");
    carveout_of(function) = value;
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return api(__func__, [&] { given(name) = driver().kernel(function).symbol; });
}

cudaError_t cudaFuncGetParamInfo(const void* function, std::size_t index, std::size_t* offset,
                                 std::size_t* bytes) {
  return api(__func__, [&] {
    const KernelInfo kernel = driver().kernel(function);
    // Asking until this fails is the way to count the parameters.
    if (index >= kernel.parameter_sizes.size()) throw HarmlessError{cudaErrorInvalidValue};
    given(offset) = kernel.parameter_offsets[index];
    give_if_asked(bytes, kernel.parameter_sizes[index]);
  });
}

// A kernel's handle is its address in host code.
cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return api(__func__, [&] {
    driver().kernel(function);
    given(kernel) = static_cast<cudaKernel_t>(const_cast<void*>(function));
  });
}

// The other occupancy functions are templates in the toolkit's header that call this one.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int block_size, std::size_t shared_bytes, unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, cudaOccupancyDisableCachingOverride);
    given(blocks) = resident_blocks(driver().kernel(function).attributes, block_size, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size,
                                                                shared_bytes, 0);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* shared_bytes,
                                                      const void* function, int blocks,
                                                      int block_size) {
  return api(__func__, [&] {
    const cudaFuncAttributes kernel = driver().kernel(function).attributes;
    const auto fits = [&](int bytes) {
      return resident_blocks(kernel, block_size, bytes) >= blocks;
    };
    refuse_if(blocks <= 0 || !fits(0), "a multiprocessor cannot hold that many blocks");
    const auto sizes = std::views::iota(0, kernel.maxDynamicSharedSizeBytes + 1);
    given(shared_bytes) = *std::ranges::partition_point(sizes, fits) - 1;
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* function,
                                                 const cudaLaunchConfig_t* config) {
  return api(__func__, [&] {
    const cudaFuncAttributes kernel = driver().kernel(function).attributes;
    cluster_size(function, given(config));
    const int largest =
        kernel.nonPortableClusterSizeAllowed != 0 ? largest_cluster : most_portable_cluster;
    given(size) = resident_blocks(kernel, *config) == 0 ? 0 : largest;
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  return api(__func__, [&] {
    const cudaFuncAttributes kernel = driver().kernel(function).attributes;
    const std::uint64_t size = cluster_size(function, given(config));
    const int blocks = resident_blocks(kernel, *config);
    // A cluster lies within one GPC. This function knows no other limit, though a launch does.
    constexpr std::uint64_t multiprocessors_in_gpc = 18;
    const bool fits = blocks > 0 && size > 0 && size <= multiprocessors_in_gpc;
    // Any one cluster runs, though the simulated card may have fewer multiprocessors than it needs.
    given(clusters) = fits ? std::max(blocks / static_cast<int>(size), 1) : 0;
  });
}
