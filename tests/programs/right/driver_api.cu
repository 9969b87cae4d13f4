#include <cuda.h>

#include <array>
#include <string_view>

#include "expect.hpp"

#define WORKS(call) EXPECT((call) == CUDA_SUCCESS)

namespace {

__global__ void add_one(unsigned* values) { ++values[threadIdx.x]; }

void describe(CUdevice device) {
  cudaDeviceProp card{};
  SUCCEEDS(cudaGetDeviceProperties(&card, 0));
  std::array<char, 256> name{};
  WORKS(cuDeviceGetName(name.data(), name.size(), device));
  EXPECT(std::string_view(name.data()) == card.name);
  int count = 0;
  WORKS(cuDeviceGetAttribute(&count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
  EXPECT(count == card.multiProcessorCount);
}

void name_an_error() {
  void* found = nullptr;
  WORKS(cuGetProcAddress("cuGetErrorName", &found, 12000, 0, nullptr));
  const char* text = nullptr;
  WORKS(reinterpret_cast<decltype(&cuGetErrorName)>(found)(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT(std::string_view(text) == "CUDA_ERROR_OUT_OF_MEMORY");
  WORKS(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT(std::string_view(text) == "out of memory");
}

}  // namespace

int main() {
  WORKS(cuInit(0));
  CUdevice device = 0;
  WORKS(cuDeviceGet(&device, 0));
  CUcontext context = nullptr;
  WORKS(cuCtxGetCurrent(&context));
  EXPECT(context == nullptr);
  WORKS(cuDevicePrimaryCtxRetain(&context, device));
  WORKS(cuCtxSetCurrent(context));
  describe(device);
  name_an_error();

  std::array<unsigned, 4> values{1, 2, 3, 4};
  CUdeviceptr memory = 0;
  WORKS(cuMemAlloc(&memory, sizeof values));
  WORKS(cuMemcpyHtoD(memory, values.data(), sizeof values));
  WORKS(cuMemsetD32Async(memory + 4, 0x12345678, 1, nullptr));
  WORKS(cuMemsetD16(memory + 8, 0xabcd, 2));
  add_one<<<1, 4>>>(reinterpret_cast<unsigned*>(memory));  // NOLINT(performance-no-int-to-ptr)
  WORKS(cuCtxSynchronize());
  WORKS(cuMemcpyDtoH(values.data(), memory, sizeof values));
  EXPECT((values == std::array<unsigned, 4>{2, 0x12345679, 0xabcdabce, 5}));
  WORKS(cuMemFree(memory));
  WORKS(cuDevicePrimaryCtxRelease(device));
}
