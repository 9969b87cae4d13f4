// The runtime's functions for stream-ordered memory and its pools. A pool here keeps nothing back:
// it only counts what has come from it.
#include <array>

#include "common/simulator/api/api.hpp"

using namespace sim;

// NOLINTNEXTLINE(readability-identifier-naming): what a cudaMemPool_t points to
struct CUmemPoolHandle_st {
  std::size_t most_bytes = 0;  // 0 if there is no limit
  std::uint64_t used = 0;
  std::uint64_t most_used = 0;
  std::uint64_t release_threshold = 0;
  std::array<int, 3> reuse_policies = {1, 1, 1};
};

namespace {

struct Pools {
  CUmemPoolHandle_st by_default;
  cudaMemPool_t chosen = nullptr;
  std::map<const void*, std::pair<cudaMemPool_t, std::size_t>> allocations;
};

cudaMemPool_t default_pool() { return &until_reset<Pools>().by_default; }

cudaMemPool_t current_pool() {
  cudaMemPool_t chosen = until_reset<Pools>().chosen;
  return chosen != nullptr ? chosen : default_pool();
}

CUmemPoolHandle_st& pool_of(cudaMemPool_t pool) {
  if (pool != default_pool()) driver().require(ObjectKind::pool, pool);
  return *pool;
}

void require_pool_location(const cudaMemLocation& location) {
  refuse_if(location.type == cudaMemLocationTypeInvalid ||
                (location.type == cudaMemLocationTypeDevice && location.id != 0),
            "its location is not device 0");
  if (location.type != cudaMemLocationTypeDevice) throw Unsupported{"pools of host memory"};
}

void allocate_from(cudaMemPool_t handle, void** pointer, std::size_t bytes, cudaStream_t stream) {
  refuse_if(pointer == nullptr, "it is given null, and not the address (&) of a pointer");
  CUmemPoolHandle_st& pool = pool_of(handle);
  refuse_if(pool.most_bytes != 0 && bytes > pool.most_bytes - pool.used, "the pool is full",
            cudaErrorMemoryAllocation);
  *pointer = driver().allocate("cudaMallocAsync", Space::device, bytes, stream);
  if (bytes == 0 || driver().capture(stream).graph != nullptr) return;  // a graph's is in no pool
  until_reset<Pools>().allocations[*pointer] = {handle, bytes};
  pool.most_used = std::max(pool.most_used, pool.used += bytes);
}

// These are the attributes that are ints. The rest have 64 bits.
int* reuse_policy(CUmemPoolHandle_st& pool, cudaMemPoolAttr attribute) {
  require_between(attribute, cudaMemPoolReuseFollowEventDependencies, cudaMemPoolAttrUsedMemHigh,
                  "a pool has no such attribute");
  return attribute < cudaMemPoolAttrReleaseThreshold
             ? &pool.reuse_policies[attribute - cudaMemPoolReuseFollowEventDependencies]
             : nullptr;
}

bool is_high_watermark(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
}

}  // namespace

void sim::return_to_pool(const void* start) {
  const auto entry = until_reset<Pools>().allocations.extract(start);
  if (!entry.empty()) entry.mapped().first->used -= entry.mapped().second;
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return api(__func__, [&] { allocate_from(current_pool(), pointer, bytes, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api("cudaMallocAsync", [&] { allocate_from(pool, pointer, bytes, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&] {
    const auto memory = driver().memory_at(pointer);
    refuse_if(memory && memory->space == Space::managed,
              "managed memory must be freed with cudaFree", cudaErrorNotSupported);
    driver().free(pointer, false, stream);
    return_to_pool(pointer);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int number) {
  return api(__func__, [&] {
    require_device(number);
    given(pool) = default_pool();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int number) {
  return api(__func__, [&] {
    require_device(number, cudaErrorInvalidValue);
    given(pool) = current_pool();
  });
}

cudaError_t cudaDeviceSetMemPool(int number, cudaMemPool_t pool) {
  return api(__func__, [&] {
    require_device(number);
    until_reset<Pools>().chosen = &pool_of(pool);
  });
}

// It is never deleted, so a stale handle is recognised, and its memory may outlive it.
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api(__func__, [&] {
    require_pool_location(given(properties).location);
    refuse_if(properties->allocType == cudaMemAllocationTypeInvalid, "its allocType is not set");
    if (properties->allocType != cudaMemAllocationTypePinned)
      throw Unsupported{"pools of managed memory"};
    create(pool, CallersObject{ObjectKind::pool, new CUmemPoolHandle_st{properties->maxSize}});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api(__func__, [&] {
    refuse_if(pool == default_pool(), "the default pool cannot be destroyed");
    driver().destroy(ObjectKind::pool, pool);
    if (pool == current_pool()) until_reset<Pools>().chosen = nullptr;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t /*bytes_to_keep*/) {
  return api(__func__, [&] { pool_of(pool); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&] {
    CUmemPoolHandle_st& pool = pool_of(handle);
    if (const int* policy = reuse_policy(pool, attribute))
      return void(given(static_cast<int*>(value)) = *policy);
    given(static_cast<std::uint64_t*>(value)) = attribute == cudaMemPoolAttrReleaseThreshold
                                                    ? pool.release_threshold
                                                : is_high_watermark(attribute) ? pool.most_used
                                                                               : pool.used;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return api(__func__, [&] {
    CUmemPoolHandle_st& pool = pool_of(handle);
    if (int* policy = reuse_policy(pool, attribute))
      return void(*policy = given(static_cast<int*>(value)));
    const std::uint64_t number = given(static_cast<std::uint64_t*>(value));
    if (attribute == cudaMemPoolAttrReleaseThreshold) return void(pool.release_threshold = number);
    refuse_if(!is_high_watermark(attribute), "this attribute can only be read");
    refuse_if(number != 0, "a high watermark can only be set to 0");
    pool.most_used = pool.used;
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api(__func__, [&] {
    pool_of(pool);
    require_pool_location(given(location));
    given(flags) = cudaMemAccessFlagsProtReadWrite;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list,
                                 std::size_t count) {
  return api(__func__, [&] {
    pool_of(pool);
    for (const cudaMemAccessDesc& access : given(list, count)) {
      require_pool_location(access.location);
      refuse_if(access.flags != cudaMemAccessFlagsProtReadWrite,
                "a device can always read and write its own pool", cudaErrorInvalidDevice);
    }
  });
}
