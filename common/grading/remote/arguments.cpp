#include "common/grading/remote/arguments.hpp"

#include <mutex>

namespace grading::remote {
namespace {

using namespace runner;

std::vector<std::size_t> parameter_sizes(const void* kernel) {
  static std::mutex mutex;
  static std::map<const void*, std::vector<std::size_t>> known_sizes;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known_sizes.try_emplace(kernel);
  if (is_new) entry->second = backend::parameter_sizes(as_foreign(kernel));
  return entry->second;
}

// From the start of the memory to the end of the copy. Where there is an array, widths count
// texels.
std::size_t reach(const cudaPitchedPtr& memory, cudaPos at, const cudaMemcpy3DParms& copy) {
  const cudaExtent extent = copy.extent;
  if (extent.width * extent.height * extent.depth == 0) return 0;
  const bool has_array = copy.srcArray != nullptr || copy.dstArray != nullptr;
  return ((at.z + extent.depth - 1) * memory.ysize + at.y + extent.height - 1) * memory.pitch +
         (has_array ? memory.pitch : at.x + extent.width);
}

}  // namespace

KernelArguments::KernelArguments(const void* kernel, void** pointers) {
  const std::vector<std::size_t> sizes = parameter_sizes(kernel);
  if (pointers == nullptr || sizes.empty()) return;
  Message request(Kind::read);
  for (std::size_t i = 0; const void* start : read_array(pointers, sizes.size()))
    request.put(Range{start, sizes[i++]});
  Message reply = ask(request);
  for (const std::size_t bytes : sizes) {
    pointers_.push_back(values_.emplace_back(bytes).data());
    reply.take(pointers_.back(), bytes);
  }
}

// A graph may run it any number of times, so the request is never freed.
cudaHostNodeParams relay(cudaHostFn_t function, void* data) {
  expect_host_functions();
  return {[](void* request) { run_host_function(*static_cast<Message*>(request)); },
          new Message(Kind::host_function, function, data)};
}

Received<cudaResourceDesc>::Received(const cudaResourceDesc& given) : value(given) {
  if (given.resType == cudaResourceTypeArray) {
    value.res.array.array = known(given.res.array.array);
  } else if (given.resType == cudaResourceTypeLinear) {
    value.res.linear.devPtr = operand(given.res.linear.devPtr);
  } else if (given.resType == cudaResourceTypePitch2D) {
    value.res.pitch2D.devPtr = operand(given.res.pitch2D.devPtr);
  } else {
    backend::exit_unsupported("mipmaps");
  }
}

Received<cudaMemcpy3DParms>::Received(const cudaMemcpy3DParms& given, CopySide::Time time)
    : source(given.srcPtr.ptr, reach(given.srcPtr, given.srcPos, given), CopySide::Use::read, time),
      target(given.dstPtr.ptr, reach(given.dstPtr, given.dstPos, given), CopySide::Use::written,
             time),
      value(given) {
  value.srcPtr.ptr = source;
  value.dstPtr.ptr = target;
  value.srcArray = known(given.srcArray);
  value.dstArray = known(given.dstArray);
}

}  // namespace grading::remote
