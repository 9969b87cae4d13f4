// Creates and destroys the things that have handles.
#include "common/simulator/driver/device.hpp"
#include "common/simulator/driver/fat_binary.hpp"

namespace sim {
namespace {

void* make(Device& device, const NewModule& module) {
  trace_library_at(module.fat_binary);
  const int architecture = device.card_follows_code ? architecture_of(module.fat_binary) : 0;
  if (hardware::has_card_of(architecture) &&
      (device.registry.is_empty() || architecture > device.card.architecture)) {
    device.card.architecture = architecture;
    device.card.width.spec = &hardware::device_spec(architecture);
  }
  return &device.registry.add_object(module.fat_binary);
}

void* make(Device& device, const NewSymbol& symbol) {
  device.registry.add(symbol);
  return nullptr;
}

void* make(Device& device, const CallersObject& object) {
  return device.resources.acquire(object.kind, object.handle);
}

void* make(Device& device, const NewStream& stream) {
  return device.resources.acquire(ObjectKind::stream,
                                  device.queue.create_stream(stream.is_blocking, stream.priority));
}

void* make(Device& device, const NewEvent& event) {
  return device.resources.acquire(ObjectKind::event,
                                  &device.events.emplace_back(CUevent_st{event.is_timed}));
}

void* make(Device& device, const NewGraph& request) {
  CUgraph_st& graph =
      request.original ? device.graphs.clone(*request.original) : device.graphs.create();
  return device.resources.acquire(ObjectKind::graph, &graph);
}

void* make(Device& device, const NewExecutableGraph& request) {
  CUgraph_st& graph = device.graphs.graph(request.graph);
  refuse_if(graph.has_memory_nodes && device.resources.is_alive(graph.latest_executable),
            "a graph that allocates or frees memory can have only one executable graph at a time",
            cudaErrorNotSupported);
  CUgraphExec_st& executable =
      device.executables.emplace_back(CUgraphExec_st{steps_of(graph), request.flags});
  graph.latest_executable = &executable;
  const auto has_work = [](const auto& step) { return step.work.run != nullptr; };
  device.tell<&Observer::on_instantiate>(
      static_cast<std::size_t>(std::ranges::count_if(executable.steps, has_work)));
  return device.resources.acquire(ObjectKind::executable_graph, &executable);
}

// Its handle is its number, from 1.
void* make(Device& device, const Texture& texture) {
  device.resources.acquire(ObjectKind::texture, &device.context.textures.emplace_back(texture));
  return as_pointer(device.context.textures.size());
}

void* make(Device& device, const NewRegistration& memory) {
  const auto [start, bytes] = memory;
  device.captures.refuse_unless_relaxed();
  const Region* known = device.context.memory.overlapping(address_of(start), bytes);
  if (known != nullptr && !known->is_registered) throw HarmlessError{cudaErrorInvalidValue};
  if (start == nullptr || bytes == 0 || addresses::is_device(address_of(start)))
    throw ApiError{cudaErrorInvalidValue, "it is given no host memory"};
  if (known != nullptr) {
    // The same mistake as a leak, met sooner because malloc has used the address again.
    throw ApiError{cudaErrorHostMemoryAlreadyRegistered,
                   "the memory was registered before, and never unregistered", Code::leak};
  }
  device.context.memory.adopt(start, bytes, "the registered memory").origin = host_trace();
  return device.resources.acquire(ObjectKind::registration, start);
}

void destroy_texture(Device& device, std::size_t number) {
  std::deque<Texture>& textures = device.context.textures;
  if (number == 0) return;
  if (number > textures.size() || !device.resources.relinquish(&textures[number - 1]))
    throw ApiError{cudaErrorInvalidValue, "the object has been destroyed or never created"};
  device.queue.finish_everything();
  textures[number - 1].is_destroyed = true;
}

void unregister(Device& device, void* pointer) {
  Region* region = device.region_at(pointer);
  if (region != nullptr && !region->is_registered)
    throw ApiError{cudaErrorInvalidValue, "it was allocated, not registered"};
  if (region == nullptr || region->freed)
    throw ApiError{cudaErrorHostMemoryNotRegistered, "it is not registered"};
  refuse_if(!device.resources.relinquish(pointer),
            "that is not the start of the registered memory");
  region->disposal = host_trace();
  device.queue.finish_everything();
  device.release(*region);
}

}  // namespace

void* Driver::create(const NewObject& object) {
  const ReentrancyGuard guard;
  return std::visit([&](const auto& request) { return make(device_, request); }, object);
}

void Driver::require(ObjectKind kind, const void* handle) {
  device_.resources.require(kind, handle);
}

void Driver::destroy(ObjectKind kind, void* handle) {
  Resources& resources = device_.resources;
  switch (kind) {
    case ObjectKind::texture:
      return destroy_texture(device_, address_of(handle));
    case ObjectKind::registration:
      return unregister(device_, handle);
    case ObjectKind::stream: {
      Queue::Stream& own = device_.queue.stream(static_cast<cudaStream_t>(handle));
      if (!resources.relinquish(handle))
        throw ApiError{cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed"};
      own.is_destroyed = true;  // its work still runs
      return;
    }
    default:
      require(kind, handle);
  }
  // The real libraries free device memory, which waits.
  if (kind == ObjectKind::blas_handle || kind == ObjectKind::random_generator)
    device_.queue.finish_everything();
  if (kind == ObjectKind::graph) device_.graphs.destroy(static_cast<cudaGraph_t>(handle));
  if (kind == ObjectKind::executable_graph) static_cast<cudaGraphExec_t>(handle)->steps = {};
  resources.relinquish(handle);
  device_.graph_memory.trim();
}

}  // namespace sim
