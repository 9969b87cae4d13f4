// The runtime's functions that reach a __device__ or __constant__ variable from the host.
#include "common/simulator/api/copies.hpp"
#include "common/simulator/include/sim/device.hpp"
#include "common/simulator/runtime/errors.hpp"
#include "common/simulator/runtime/memory.hpp"

using namespace sim;

namespace {

char* address_of(const void* symbol) {
  if (region_at(symbol) != nullptr) return static_cast<char*>(const_cast<void*>(symbol));
  // The rewriter leaves these among the program's own constants.
  if (symbol >= &__executable_start && symbol < &__data_start)
    unsupported("a const variable as a symbol");
  throw Refusal{cudaErrorInvalidSymbol,
                "it needs a __device__ variable itself, with no & before it"};
}

}  // namespace

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return api(__func__, [&] {
    *address = address_of(symbol);
    if (Region* region = region_at(symbol)) region->is_bare_symbol = false;
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind kind) {
  return api(__func__, [&] {
    enqueue_copy("cudaMemcpyToSymbol", address_of(symbol) + offset, source, bytes, kind, nullptr,
                 true);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return api(__func__, [&] {
    enqueue_copy("cudaMemcpyToSymbolAsync", address_of(symbol) + offset, source, bytes, kind,
                 stream, false);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* symbol, std::size_t bytes,
                                 std::size_t offset, cudaMemcpyKind kind) {
  return api(__func__, [&] {
    enqueue_copy("cudaMemcpyFromSymbol", target, address_of(symbol) + offset, bytes, kind, nullptr,
                 true);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* symbol, std::size_t bytes,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return api(__func__, [&] {
    enqueue_copy("cudaMemcpyFromSymbolAsync", target, address_of(symbol) + offset, bytes, kind,
                 stream, false);
  });
}
