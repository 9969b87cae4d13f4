// The runtime's user objects: something of the program's, which is destroyed when neither the
// program nor any graph holds a reference to it.
#include "common/simulator/api/api.hpp"

using namespace sim;

struct CUuserObject_st {  // NOLINT(readability-identifier-naming): what a cudaUserObject_t points
                          // to
  std::weak_ptr<void> life;
  References of_program;
};

namespace {

std::shared_ptr<void> life_of(cudaUserObject_t object) {
  refuse_if(given(object).life.expired(), "the user object has been destroyed");
  return object->life.lock();
}

void require_reference_count(unsigned count) {
  refuse_if(count == 0 || count > INT32_MAX, "the count must be from 1 to INT_MAX");
}

void retain_in(References& holder, const std::shared_ptr<void>& life, unsigned count) {
  require_reference_count(count);
  holder[life] += count;
}

void release_from(References& holder, const std::shared_ptr<void>& life, unsigned count) {
  require_reference_count(count);
  refuse_if(!holder.contains(life) || holder[life] < count,
            "it releases more references than it holds");
  holder[life] -= count;
  if (holder[life] == 0) holder.erase(life);
}

}  // namespace

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destructor,
                                 unsigned count, unsigned flags) {
  return api(__func__, [&] {
    refuse_if(destructor == nullptr, "the function is null");
    refuse_if(flags != cudaUserObjectNoDestructorSync,
              "its flags must be cudaUserObjectNoDestructorSync");
    require_reference_count(count);
    given(object) = new CUuserObject_st;  // never deleted, so a stale handle is recognised
    const std::shared_ptr<void> life(*object, [=](void* /*object*/) { destructor(data); });
    **object = {life, {{life, count}}};
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return api(__func__, [&] {
    const auto life = life_of(object);
    retain_in(object->of_program, life, count);
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return api(__func__, [&] {
    const auto life = life_of(object);
    release_from(object->of_program, life, count);
  });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, cudaGraphUserObjectMove);
    const auto life = life_of(object);
    References& of_graph = driver().references(graph);
    if (flags == cudaGraphUserObjectMove) release_from(object->of_program, life, count);
    retain_in(of_graph, life, count);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return api(__func__, [&] { release_from(driver().references(graph), life_of(object), count); });
}
