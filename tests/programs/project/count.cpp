#include <cuda_runtime_api.h>

#include <cstdio>
#include <string>

extern "C" int count(int* host, int threads);

int main(int argc, char** argv) {
  int values[8] = {};
  if (argc != 2 || cudaSetDevice(0) != cudaSuccess) return 3;
  count(values, std::stoi(argv[1]));
  std::printf("last: %d\n", values[7]);
}
