// The runtime's advice about managed memory. Such memory never moves here, so the advice is only
// checked and remembered.
#include <algorithm>

#include "common/simulator/api/api.hpp"

using namespace sim;
using std::size_t;

namespace {

constexpr Address page_bytes = 4096;

struct Advice {
  cudaMemRangeAttribute attribute;
  AddressRange pages;
  int value;
};

struct AdviceSoFar {
  std::map<Address, std::vector<Advice>> by_allocation;  // oldest first
};

AddressRange managed_allocation(const void* start, size_t bytes) {
  const auto memory = driver().memory_at(start);
  if (!memory || memory->space != Space::managed)
    throw ApiError{cudaErrorInvalidValue, "the memory is not from cudaMallocManaged"};
  refuse_if(bytes == 0, "its size is 0 bytes");
  const Address end = memory->range.end + -memory->range.end % page_bytes;
  refuse_if(address_of(start) < memory->range.start || address_of(start) >= end ||
                bytes > end - address_of(start),
            "the range goes past the end of the memory");
  return memory->range;
}

std::vector<Advice>& advice_on(const void* start, size_t bytes) {
  return until_reset<AdviceSoFar>().by_allocation[managed_allocation(start, bytes).start];
}

AddressRange pages_of(const void* start, size_t bytes) {
  return {address_of(start) / page_bytes, (address_of(start) + bytes - 1) / page_bytes + 1};
}

void remember(cudaMemRangeAttribute attribute, const void* start, size_t bytes, int value) {
  std::vector<Advice>& history = advice_on(start, bytes);
  const AddressRange pages = pages_of(start, bytes);
  std::erase_if(history, [&](const Advice& old) {
    return old.attribute == attribute && old.pages.start >= pages.start &&
           old.pages.end <= pages.end;
  });
  history.push_back({attribute, pages, value});
}

// `otherwise` is the answer if nothing has been said, or if the pages differ.
int recall(cudaMemRangeAttribute attribute, const void* start, size_t bytes, int otherwise) {
  const std::vector<Advice>& history = advice_on(start, bytes);
  const auto of_page = [&](Address page) {
    const auto latest = std::find_if(history.rbegin(), history.rend(), [&](const Advice& advice) {
      return advice.attribute == attribute && advice.pages.holds(page);
    });
    return latest == history.rend() ? otherwise : latest->value;
  };
  const auto [first, end] = pages_of(start, bytes);
  for (Address page = first + 1; page < end; ++page) {
    if (of_page(page) != of_page(first)) return otherwise;
  }
  return of_page(first);
}

// CUDA 13 names a processor by its location, and CUDA 12 by its number.
#if CUDART_VERSION >= 13000
using Processor = cudaMemLocation;

int number_of(Processor processor, cudaError_t error = cudaErrorInvalidValue) {
  require_between(processor.type, cudaMemLocationTypeDevice, cudaMemLocationTypeHostNumaCurrent,
                  "its location is not valid");
  if (processor.type != cudaMemLocationTypeDevice) return cudaCpuDeviceId;
  require_device(processor.id, error);
  return processor.id;
}
#else
using Processor = int;

int number_of(Processor processor, cudaError_t error = cudaErrorInvalidValue) {
  if (processor != cudaCpuDeviceId) require_device(processor, error);
  return processor;
}
#endif

}  // namespace

void sim::forget_advice(const void* start) {
  until_reset<AdviceSoFar>().by_allocation.erase(address_of(start));
}

cudaError_t cudaMemPrefetchAsync(const void* start, size_t bytes, Processor target,
#if CUDART_VERSION >= 13000
                                 unsigned flags,
#endif
                                 cudaStream_t stream) {
  return api(__func__, [&] {
#if CUDART_VERSION >= 13000
    require_flags(flags, 0);
#endif
    driver().refuse_in_capture(stream);
    remember(cudaMemRangeAttributeLastPrefetchLocation, start, bytes,
             number_of(target, cudaErrorInvalidDevice));
  });
}

cudaError_t cudaMemAdvise(const void* start, size_t bytes, cudaMemoryAdvise advice,
                          Processor processor) {
  return api(__func__, [&] {
    switch (advice) {
      case cudaMemAdviseSetReadMostly:
      case cudaMemAdviseUnsetReadMostly:
        return remember(cudaMemRangeAttributeReadMostly, start, bytes,
                        advice == cudaMemAdviseSetReadMostly ? 1 : 0);
      case cudaMemAdviseSetPreferredLocation:
        return remember(cudaMemRangeAttributePreferredLocation, start, bytes, number_of(processor));
      case cudaMemAdviseUnsetPreferredLocation:
        return remember(cudaMemRangeAttributePreferredLocation, start, bytes, cudaInvalidDeviceId);
      case cudaMemAdviseSetAccessedBy:
      case cudaMemAdviseUnsetAccessedBy:
        number_of(processor);
        return void(managed_allocation(start, bytes));
    }
    throw ApiError{cudaErrorInvalidValue, "there is no such advice"};
  });
}

cudaError_t cudaMemRangeGetAttribute(void* value, size_t value_bytes,
                                     cudaMemRangeAttribute attribute, const void* start,
                                     size_t bytes) {
  return api(__func__, [&] {
    const bool is_flag = attribute == cudaMemRangeAttributeReadMostly;
    if (!is_flag && attribute != cudaMemRangeAttributePreferredLocation &&
        attribute != cudaMemRangeAttributeLastPrefetchLocation)
      throw Unsupported{"this attribute of a range of managed memory"};
    refuse_if(value_bytes != sizeof(int), "the attribute has 4 bytes");
    given(static_cast<int*>(value)) =
        recall(attribute, start, bytes, is_flag ? 0 : cudaInvalidDeviceId);
  });
}

// The host may use managed memory while a kernel runs, so attaching it allows nothing more.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* start, size_t bytes,
                                     unsigned flags) {
  return api(__func__, [&] {
    refuse_if(
        flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle,
        "its flags are not valid");
    refuse_if(flags == cudaMemAttachSingle && driver().stream(stream).number == 0,
              "memory cannot be attached to the default stream alone");
    const AddressRange memory = managed_allocation(start, 1);
    refuse_if(address_of(start) != memory.start || (bytes != 0 && bytes != memory.bytes()),
              "only a whole allocation can be attached");
    driver().refuse_in_capture(stream);
  });
}
