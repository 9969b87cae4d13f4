// Fences between threads, between proxies, and between a kernel and the one before it.
#include "common/simulator/isa/instructions/families.hpp"

namespace sim {
namespace {

void emit_fence(Decoder& decoder, Scope scope, Fence::Kind kind) {
  decoder.emit([=](Warp& warp, Lanes lanes) {
    warp.context().observers.tell<&Observer::on_fence>(Fence{warp.actor(), lanes, scope, kind});
  });
}

// Only the async proxy's accesses to shared memory are checked for a fence.
void proxy_fence(Decoder& decoder) {
  const bool is_async = !decoder.accept_starting("async").empty();
  if (is_async && !decoder.has("global"))
    emit_fence(decoder, Scope::block, Fence::Kind::async_proxy);
  decoder.accept_rest();
}

void fence(Decoder& decoder) {
  if (decoder.accept("proxy")) return proxy_fence(decoder);
  decoder.accept_any({"sc", "acq_rel", "acquire", "release"});
  const bool is_only_for_shared =
      decoder.accept("mbarrier_init") || !decoder.accept_starting("sync_restrict::").empty();
  const bool is_for_block = decoder.expect_any({"cta", "cluster", "gl", "gpu", "sys"}) == "cta";
  emit_fence(decoder, is_for_block || is_only_for_shared ? Scope::block : Scope::device,
             Fence::Kind::memory);
}

// Kernels run one at a time here. It is the race check that knows that they may overlap.
void control_dependency(Decoder& decoder) {
  if (decoder.expect_any({"wait", "launch_dependents"}) == "wait")
    emit_fence(decoder, Scope::device, Fence::Kind::earlier_grid);
}

}  // namespace

Family fences() {
  return {{"membar", fence}, {"fence", fence}, {"griddepcontrol", control_dependency}};
}

}  // namespace sim
