// Asks CUDA about the driver and the card, and launches a test kernel. Prints one "key value" line
// for each fact, and "error NAME" at the first call that fails. It is a program of its own so that
// a broken driver cannot take the workbook down with it.
#include <cstdio>
#include <cstdlib>

namespace {

__global__ void answer(int* out) { *out = 42; }

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("error %s\n", cudaGetErrorName(status));
  std::exit(EXIT_SUCCESS);
}

}  // namespace

int main() {
  int driver = 0;
  require(cudaDriverGetVersion(&driver));
  std::printf("driver %d\nruntime %d\n", driver, CUDART_VERSION);

  cudaDeviceProp card{};
  require(cudaGetDeviceProperties(&card, 0));
  std::printf("name %s\narchitecture %d%d\nid ", card.name, card.major, card.minor);
  for (const char byte : card.uuid.bytes) std::printf("%02x", static_cast<unsigned char>(byte));
  std::printf("\n");

  int* out = nullptr;
  int seen = 0;
  require(cudaMalloc(&out, sizeof seen));
  answer<<<1, 1>>>(out);
  require(cudaGetLastError());
  require(cudaMemcpy(&seen, out, sizeof seen, cudaMemcpyDeviceToHost));
  std::printf(seen == 42 ? "launched yes\n" : "error wrong result\n");
}
