// The functions of the driver's API that programs use beside the runtime. There is only one
// context.
#include "common/simulator/api/driver_api.hpp"

#include <cstdio>

using namespace sim;

struct CUctx_st {};

namespace {

CUctx_st the_context;
bool has_called_init = false;
bool has_created_context = false;
thread_local bool has_set_context = false;

// The runtime does both of these steps by itself.
void require_init() {
  refuse_if(!has_called_init && !driver().info().has_started_runtime, "cuInit has not been called",
            cudaErrorInitializationError);
}

bool has_context() { return has_set_context || driver().info().has_started_runtime; }

void require_context() {
  require_init();
  refuse_if(!has_context(), "there is no current context", cudaErrorDeviceUninitialized);
}

// For a function that needs no context.
CUresult after_init(const char* name, sys::Callback body) {
  const auto checked = [&] {
    require_init();
    body();
  };
  return driver_api(name, checked, /*uses_device=*/false);
}

void require_handle(CUcontext context) {
  refuse_if(context != &the_context, "it is not given a context", cudaErrorDeviceUninitialized);
}

template <typename T>
CUresult fill_with(const char* name, CUdeviceptr target, T value, std::size_t count,
                   OptionalStream stream = {}) {
  return driver_api(name, [&] {
    require_context();
    refuse_if(target % sizeof value != 0, "the pointer is not aligned for the value");
    if (count == 0) return;
    driver().submit(stream,
                    Fill{name, {as_pointer(target)}, {count * sizeof value}, value, sizeof value});
  });
}

CUresult copy_between(const char* name, void* target, const void* source, std::size_t bytes,
                      cudaMemcpyKind kind) {
  return driver_api(name, [&] {
    require_context();
    driver().submit(std::nullopt, Copy{name, {target}, {source}, {bytes}, kind});
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned flags) {
  const auto body = [&] {
    require_flags(flags, 0);
    has_called_init = true;
  };
  return driver_api(__func__, body, /*uses_device=*/false);
}

CUresult cuDriverGetVersion(int* version) {
  return driver_api(__func__, [&] { given(version) = CUDA_VERSION; }, /*uses_device=*/false);
}

CUresult cuDeviceGetCount(int* count) {
  return after_init(__func__, [&] { given(count) = 1; });
}

CUresult cuDeviceGet(CUdevice* device, int number) {
  return after_init(__func__, [&] {
    require_device(number);
    given(device) = number;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return after_init(__func__, [&] {
    refuse_if(length <= 0, "the length must be above 0");
    std::snprintf(&given(name), length, "%s", properties_of(device).name);
  });
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
  return after_init("cuDeviceTotalMem",
                    [&] { given(bytes) = properties_of(device).totalGlobalMem; });
}

// The two APIs also share the numbers of their attributes.
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return after_init(__func__, [&] {
    const bool is_of_hopper = attribute == CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED;
    given(value) = attribute_of(
        device, is_of_hopper ? cudaDevAttrClusterLaunch : static_cast<cudaDeviceAttr>(attribute));
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return after_init(__func__, [&] {
    require_device(device);
    if (has_created_context) throw Unsupported{"a second context"};
    given(context) = &the_context;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return after_init("cuDevicePrimaryCtxRelease", [&] { require_device(device); });
}

CUresult cuCtxCreate(CUcontext* context,
#if CUDA_VERSION >= 13000
                     CUctxCreateParams* /*parameters*/,
#endif
                     unsigned /*flags*/, CUdevice device) {
  return after_init("cuCtxCreate", [&] {
    require_device(device);
    if (has_created_context || driver().info().has_used_context)
      throw Unsupported{"a second context"};
    given(context) = &the_context;
    has_created_context = has_set_context = true;
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  const CUresult status = after_init("cuCtxDestroy", [&] {
    require_handle(context);
    refuse_if(!has_created_context, "cuCtxCreate did not make it, or it is already destroyed",
              cudaErrorDeviceUninitialized);
    has_created_context = has_set_context = false;
  });
  return status != CUDA_SUCCESS ? status : static_cast<CUresult>(driver().reset());
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return after_init(__func__, [&] { given(context) = has_context() ? &the_context : nullptr; });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return after_init(__func__, [&] {
    if (context != nullptr) require_handle(context);
    has_set_context = context != nullptr;
  });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return after_init(__func__, [&] {
    require_context();
    given(device) = 0;
  });
}

CUresult cuCtxSynchronize() {
  return driver_api(__func__, [] {
    require_context();
    driver().wait(std::nullopt);
  });
}

CUresult cuMemAlloc(CUdeviceptr* pointer, std::size_t bytes) {
  return driver_api("cuMemAlloc", [&] {
    require_context();
    refuse_if(bytes == 0, "it asks for 0 bytes");
    CUdeviceptr& result = given(pointer);
    result = address_of(driver().allocate("cuMemAlloc", Space::device, bytes, {}));
  });
}

CUresult cuMemFree(CUdeviceptr pointer) {
  return driver_api("cuMemFree", [&] {
    require_context();
    driver().free(as_pointer(pointer), /*is_pinned=*/false, {});
  });
}

CUresult cuMemcpyHtoD(CUdeviceptr target, const void* source, std::size_t bytes) {
  return copy_between("cuMemcpyHtoD", as_pointer(target), source, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyDtoH(void* target, CUdeviceptr source, std::size_t bytes) {
  return copy_between("cuMemcpyDtoH", target, as_pointer(source), bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemsetD8(CUdeviceptr target, unsigned char value, std::size_t count) {
  return fill_with("cuMemsetD8", target, value, count);
}

CUresult cuMemsetD16(CUdeviceptr target, unsigned short value, std::size_t count) {
  return fill_with("cuMemsetD16", target, value, count);
}

CUresult cuMemsetD32(CUdeviceptr target, unsigned value, std::size_t count) {
  return fill_with("cuMemsetD32", target, value, count);
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, std::size_t count,
                         CUstream stream) {
  return fill_with(__func__, target, value, count, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr target, unsigned short value, std::size_t count,
                          CUstream stream) {
  return fill_with(__func__, target, value, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr target, unsigned value, std::size_t count, CUstream stream) {
  return fill_with(__func__, target, value, count, stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
  return driver_api(__func__, [&] {
    require_context();
    driver().wait(stream);
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
