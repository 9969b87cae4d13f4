// The runtime's functions for finding a card and for working with two. There is only one here.
#include <string_view>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr std::string_view bus_id = "0000:00:00.0";

[[noreturn]] void refuse_peer(int number, cudaError_t error = cudaErrorInvalidDevice) {
  require_device(number);
  throw ApiError{error, "a device is not its own peer"};
}

cudaError_t copy_between_peers(const Copy& request, int target, int source, OptionalStream stream) {
  return api(request.function, [&] {
    require_device(target);
    require_device(source);
    driver().submit(stream, request);
  });
}

}  // namespace

cudaError_t cudaDeviceGetPCIBusId(char* id, int room, int number) {
  return api_without_device(__func__, [&] {
    require_device(number);
    refuse_if(room <= 0, "its buffer has no space");
    id[bus_id.copy(&given(id), room - 1)] = '\0';
    refuse_if(std::cmp_less_equal(room, bus_id.size()), "its buffer is too small");
  });
}

// The domain may be left out, and so may the function.
cudaError_t cudaDeviceGetByPCIBusId(int* number, const char* id) {
  return api_without_device(__func__, [&] {
    const std::string_view text = &given(id);
    refuse_if(text.find(':') == text.npos, "that is not a PCI bus's identifier");
    refuse_if(text.find_first_not_of("0:.") != text.npos, "no device is there",
              cudaErrorInvalidDevice);
    given(number) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, 0);
    refuse_peer(peer, cudaErrorPeerAccessUnsupported);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api(__func__, [&] { refuse_peer(peer); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* /*value*/, cudaDeviceP2PAttr /*attribute*/, int source,
                                      int target) {
  return api(__func__, [&] { refuse_peer(source | target); });
}

cudaError_t cudaMemcpyPeer(void* target, int target_card, const void* source, int source_card,
                           std::size_t bytes) {
  return copy_between_peers({__func__, {target}, {source}, {bytes}}, target_card, source_card, {});
}

cudaError_t cudaMemcpyPeerAsync(void* target, int target_card, const void* source, int source_card,
                                std::size_t bytes, cudaStream_t stream) {
  return copy_between_peers({__func__, {target}, {source}, {bytes}}, target_card, source_card,
                            stream);
}
