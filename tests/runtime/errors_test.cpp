#include <string>

#include "tests/runtime/fixture.hpp"

TEST_CASE_METHOD(Runtime, "a launch within the limits runs") {
  CHECK(count(counter, stream, 1, 1024) == cudaSuccess);
  CHECK(count(counter, stream, 1, dim3(1, 1, 64)) == cudaSuccess);
  CHECK(count(counter, stream, dim3(1, 65535)) == cudaSuccess);
  CHECK(count(counter, stream, 1, 1, 48 << 10) == cudaSuccess);
  CHECK(counted() == 4);
}

TEST_CASE_METHOD(Runtime, "a launch outside the limits fails, and leaves the device usable") {
  const cudaError_t bad_shape =
      CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  CHECK(count(counter, stream, 0) == bad_shape);
  CHECK(count(counter, stream, 1, 0) == bad_shape);
  CHECK(count(counter, stream, 1, 1025) == bad_shape);
  CHECK(count(counter, stream, 1, dim3(32, 33)) == bad_shape);
  CHECK(count(counter, stream, 1, dim3(1, 1, 65)) == bad_shape);
  CHECK(count(counter, stream, dim3(1, 65536)) == bad_shape);
  CHECK(count(counter, stream, 1u << 31) == bad_shape);
  CHECK(count(counter, stream, 1, 1, (48 << 10) + 1) != cudaSuccess);
  CHECK(counted() == 0);
}

TEST_CASE_METHOD(Runtime, "an error stays until it is fetched") {
  CHECK(cudaSetDevice(99) == cudaErrorInvalidDevice);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE_METHOD(Runtime, "bad allocations, copies and frees are refused") {
  int host[1024] = {};
  void* pointer = host;
  CHECK(cudaMalloc(&pointer, std::size_t{1} << 50) == cudaErrorMemoryAllocation);
  CHECK(cudaMalloc(nullptr, 4) == cudaErrorInvalidValue);
  CHECK(cudaMallocAsync(nullptr, 4, stream) == cudaErrorInvalidValue);
  CHECK(cudaFree(host) == cudaErrorInvalidValue);
  CHECK(cudaFreeHost(counter) == cudaErrorInvalidValue);
  CHECK(cudaMemset(host, 0, 4) == cudaErrorInvalidValue);
  CHECK(cudaMemcpy(host, counter, 4, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  CHECK(cudaMemcpy(counter, host, sizeof host, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
}

TEST_CASE_METHOD(Runtime, "the host reaches a device variable by its name, not by its address") {
  const SymbolReads reads = read_symbol();
  CHECK(reads.by_name == cudaSuccess);
  CHECK(reads.by_host_address == cudaErrorInvalidValue);
  CHECK(reads.by_name_with_ampersand == cudaErrorInvalidSymbol);
  CHECK(reads.by_device_address == cudaSuccess);
  CHECK(reads.value == 7);
}

TEST_CASE_METHOD(Runtime, "host memory is registered once, and unregistered once") {
  std::vector<int> pageable(1024);
  CHECK(cudaHostRegister(pageable.data(), 4096, 0) == cudaSuccess);
  CHECK(cudaHostRegister(pageable.data(), 4096, 0) == cudaErrorHostMemoryAlreadyRegistered);
  CHECK(cudaHostUnregister(pageable.data()) == cudaSuccess);
  CHECK(cudaHostUnregister(pageable.data()) == cudaErrorHostMemoryNotRegistered);

  workbook::Handle<int*, cudaFreeHost> pinned;
  CUDA_CHECK(cudaMallocHost(pinned.address(), 4096));
  CHECK(cudaHostRegister(pinned, 4096, 0) == cudaErrorInvalidValue);
  CHECK(cudaHostUnregister(pinned) == cudaErrorInvalidValue);
}

TEST_CASE_METHOD(Runtime, "nothing at all may be allocated, copied and freed") {
  void* pointer = counter;
  CHECK(cudaMalloc(&pointer, 0) == cudaSuccess);
  CHECK(pointer == nullptr);
  CHECK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice) == cudaSuccess);
  CHECK(cudaMemsetAsync(nullptr, 0, 0, stream) == cudaSuccess);
  CHECK(cudaFree(nullptr) == cudaSuccess);
}

TEST_CASE("errors have the same names and descriptions") {
  const auto text = [](cudaError_t error) { return std::string(cudaGetErrorString(error)); };
  CHECK(cudaGetErrorName(cudaErrorNotReady) == std::string("cudaErrorNotReady"));
  CHECK(text(cudaSuccess) == "no error");
  CHECK(text(cudaErrorInvalidValue) == "invalid argument");
  CHECK(text(cudaErrorInvalidConfiguration) == "invalid configuration argument");
  CHECK(text(cudaErrorInvalidResourceHandle) == "invalid resource handle");
  CHECK(text(cudaErrorNotReady) == "device not ready");
  CHECK(text(cudaErrorIllegalAddress) == "an illegal memory access was encountered");
  CHECK(text(cudaErrorMisalignedAddress) == "misaligned address");
  CHECK(text(cudaErrorStreamCaptureUnsupported) ==
        "operation not permitted when stream is capturing");
}

TEST_CASE("the limits that every card shares are the same") {
  cudaDeviceProp card{};
  CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
  CHECK(card.warpSize == 32);
  CHECK(card.maxThreadsPerBlock == 1024);
  CHECK(card.maxGridSize[0] == 0x7fffffff);
  CHECK(card.maxGridSize[1] == 65535);
  CHECK(card.sharedMemPerBlock == 48 << 10);
}
