#include "common/simulator/driver/graph_memory.hpp"

#include "common/simulator/driver/device.hpp"

namespace sim {

Work GraphMemory::allocation(cudaGraph_t graph, Allocation& request) {
  refuse_if(request.bytes == 0, "the node allocates no bytes");
  trim();
  Region& region = device_.allocate("a graph", Space::device, request.bytes);
  region.is_stream_ordered = true;
  request.start = as_pointer(region.start);
  Work work = allocation_work(device_, "an allocation node", region);
  work.keeps = reservations_[request.start] =
      std::make_shared<Reservation>(Reservation{region, graph});
  return work;
}

Work GraphMemory::deallocation(cudaGraph_t graph, const Deallocation& request) {
  const auto reservation = find(request.start);
  refuse_if(!reservation, "a graph can only free memory that a graph has allocated");
  refuse_if(reservation->freed_in == graph || reservation->freed_in == reservation->owner,
            "a node frees this memory already");
  reservation->freed_in = graph;
  Work work = release_work(device_, "a free node", reservation->region);
  work.keeps = reservation;
  return work;
}

void GraphMemory::prepare_launch(const CUgraphExec_st& executable,
                                 const std::function<void(Work)>& enqueue) {
  Resources& resources = device_.resources;
  std::set<const void*> allocated;
  for (const Step& step : executable.steps) {
    if (const auto* request = std::get_if<Allocation>(&step.command)) {
      refuse_if(resources.is_alive(request->start) &&
                    (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) == 0,
                "the memory that its last launch allocated has not been freed");
      allocated.insert(request->start);
    } else if (const auto* release = std::get_if<Deallocation>(&step.command)) {
      refuse_if(!resources.is_alive(release->start) && !allocated.contains(release->start),
                "it frees memory that is not allocated");
    }
  }
  for (const void* start : allocated) {
    Region& region = find(start)->region;
    if (resources.is_alive(start)) enqueue(release_work(device_, "a graph's launch", region));
    resources.acquire(region);
  }
  most_bytes_ = info().most_bytes;
  for (const Step& step : executable.steps) {
    if (const auto* release = std::get_if<Deallocation>(&step.command))
      resources.relinquish(release->start);
  }
}

std::shared_ptr<GraphMemory::Reservation> GraphMemory::find(const void* start) const {
  const auto found = reservations_.find(start);
  return found == reservations_.end() || found->second->region.freed ? nullptr : found->second;
}

void GraphMemory::trim() {
  std::erase_if(reservations_, [&](const auto& entry) {
    const auto& [start, reservation] = entry;
    if (reservation.use_count() > 1 || device_.resources.is_alive(start)) return false;
    if (!reservation->region.freed) device_.release(reservation->region);
    return true;
  });
}

GraphMemoryInfo GraphMemory::info() const {
  std::size_t bytes = 0;
  for (const auto& [start, reservation] : reservations_)
    bytes += device_.resources.is_alive(start) ? reservation->region.size : 0;
  return {bytes, std::max(bytes, most_bytes_)};
}

GraphMemoryInfo Driver::graph_memory() { return device_.graph_memory.info(); }

}  // namespace sim
