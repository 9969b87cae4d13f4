#include "expect.hpp"

namespace {

struct Shape {
  __device__ virtual ~Shape() {}  // NOLINT(modernize-use-equals-default): it needs __device__
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
  int side;
};

struct Dot : Shape {
  __device__ int area() const override { return 0; }
};

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int n) { return 2 * n; }
__device__ int (*functions[])(int) = {fibonacci, twice};

__global__ void make(Shape** shapes) {
  const int i = static_cast<int>(threadIdx.x);
  shapes[i] = i % 2 == 0 ? static_cast<Shape*>(new Square(i)) : new Dot;
}

__global__ void use(Shape** shapes, int* results) {
  const int i = static_cast<int>(threadIdx.x);
  int* volatile kept = static_cast<int*>(malloc(sizeof(int)));
  *kept = shapes[i]->area();
  results[i] = *kept + functions[i % 2](i % 10);
  free(kept);
  delete shapes[i];
}

}  // namespace

int main() {
  constexpr int n = 40;
  auto* shapes = managed<Shape*>(n);
  int* results = managed<int>(n);
  make<<<1, n>>>(shapes);
  use<<<1, n>>>(shapes, results);
  finish();
  for (int i = 0; i < n; ++i)
    EXPECT(results[i] == (i % 2 == 0 ? i * i + fibonacci(i % 10) : 2 * (i % 10)));
}
