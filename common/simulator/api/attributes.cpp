// The attributes of a launch, a stream or a kernel's node. Most of those that are simulated only
// affect speed, so they are checked and remembered.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

using AttributeValues = std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue>;

struct AttributesSoFar {
  std::map<std::size_t, AttributeValues> of_streams;
  std::map<cudaGraphNode_t, AttributeValues> of_nodes;
};

AttributeValues& attributes_of(cudaStream_t stream) {
  const StreamInfo about = driver().stream(stream);
  AttributeValues& values = until_reset<AttributesSoFar>().of_streams[about.number];
  if (values.empty()) {
    values[cudaLaunchAttributeAccessPolicyWindow] = {};
    values[cudaLaunchAttributeMemSyncDomain] = {};
    values[cudaLaunchAttributeMemSyncDomainMap] = {};
    values[cudaLaunchAttributePriority].priority = about.priority;
    values[cudaLaunchAttributeSynchronizationPolicy].syncPolicy = cudaSyncPolicyAuto;
  }
  return values;
}

cudaLaunchAttributeValue& attribute_of(cudaStream_t stream, cudaLaunchAttributeID id) {
  AttributeValues& values = attributes_of(stream);
  refuse_if(!values.contains(id), "a stream has no such attribute");
  return values[id];
}

AttributeValues& attributes_of(cudaGraphNode_t node) {
  refuse_if(driver().node(node).type != cudaGraphNodeTypeKernel, "the node is not a kernel");
  return until_reset<AttributesSoFar>().of_nodes[node];
}

}  // namespace

void sim::require_clusters() {
  if (driver().info().card.architecture < first_with_clusters)
    throw Unsupported{"clusters in code for a card before sm_90. Build it with -arch=sm_90"};
}

void sim::apply_attribute(KernelLaunch& launch, cudaLaunchAttributeID id,
                          const cudaLaunchAttributeValue& value) {
  if (id == cudaLaunchAttributeCooperative) launch.is_cooperative = value.cooperative != 0;
  if (id == cudaLaunchAttributeClusterDimension)
    launch.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
  // Code for an older card cannot wait for the earlier grid, so it is not started early.
  if (id == cudaLaunchAttributeProgrammaticStreamSerialization)
    launch.may_start_early = value.programmaticStreamSerializationAllowed != 0 &&
                             driver().info().card.architecture >= first_with_clusters;
}

void sim::check_attribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  constexpr int last_attribute = CUDART_VERSION >= 13000 ? 16 : 13;
  switch (id) {
    case cudaLaunchAttributeAccessPolicyWindow: {
      const cudaAccessPolicyWindow& window = value.accessPolicyWindow;
      refuse_if(window.hitRatio < 0 || window.hitRatio > 1, "hitRatio is not between 0 and 1");
      return refuse_if(window.missProp == cudaAccessPropertyPersisting, "a miss cannot persist");
    }
    case cudaLaunchAttributeSynchronizationPolicy:
      return require_between(value.syncPolicy, cudaSyncPolicyAuto, cudaSyncPolicyBlockingSync,
                             "there is no such policy");
    case cudaLaunchAttributeClusterDimension:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
      return require_clusters();
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent:
      throw Unsupported{"an event that a launch records"};
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
      throw Unsupported{"nodes that a kernel updates"};
    default:
      refuse_if(id > last_attribute, "there is no such attribute");
  }
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue* value) {
  return api(__func__, [&] {
    cudaLaunchAttributeValue& kept = attribute_of(stream, id);
    check_attribute(id, given(value));
    kept = *value;
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   cudaStreamAttrValue* value) {
  return api(__func__, [&] { given(value) = attribute_of(stream, id); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t target, cudaStream_t source) {
  return api(__func__, [&] { attributes_of(target) = attributes_of(source); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  return api(__func__, [&] {
    check_attribute(id, given(value));
    attributes_of(node)[id] = *value;
    const auto* kernel = std::get_if<KernelLaunch>(&driver().node(node).command);
    if (kernel == nullptr) return;
    if (id == cudaLaunchAttributeCooperative && kernel->is_cooperative && value->cooperative == 0)
      throw Unsupported{"changing a cooperative node into an ordinary one"};
    KernelLaunch changed = *kernel;
    apply_attribute(changed, id, *value);
    driver().set_node({}, node, changed);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  return api(__func__, [&] {
    given(value) = attributes_of(node)[id];
    const auto* kernel = std::get_if<KernelLaunch>(&driver().node(node).command);
    if (id == cudaLaunchAttributeCooperative && kernel != nullptr)
      value->cooperative = kernel->is_cooperative ? 1 : 0;
  });
}
