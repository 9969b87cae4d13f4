// Products with sparse rows that the model was developed on.
#include <cmath>

#include "checked_trials.cuh"
#include "collectives.cuh"

namespace {

// Compressed sparse rows.
struct Csr {
  const int* starts;
  const int* columns;
  const float* values;

  __device__ double expected(int row, const float* x, int stride = 1) const {
    double sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k)
      sum += static_cast<double>(values[k]) * x[columns[k] * stride];
    return sum;
  }
};

__global__ void thread_per_row(Csr matrix, const float* x, float* y) {
  float sum = 0;
  for (int k = matrix.starts[thread_x()]; k < matrix.starts[thread_x() + 1]; ++k)
    sum += matrix.values[k] * x[matrix.columns[k]];
  y[thread_x()] = sum;
}

template <int lanes>
__global__ void lanes_per_row(Csr matrix, const float* x, float* y) {
  const int row = thread_x() / lanes;
  float sum = 0;
  for (int k = matrix.starts[row] + thread_x() % lanes; k < matrix.starts[row + 1]; k += lanes)
    sum += matrix.values[k] * x[matrix.columns[k]];
  sum = warp_sum<lanes>(sum);
  if (thread_x() % lanes == 0) y[row] = sum;
}

// The ELLPACK format: entry k of every row is stored together, and column -1 pads short rows.
__global__ void ellpack(const int* __restrict__ columns, const float* __restrict__ values,
                        const float* __restrict__ x, float* y, int longest) {
  float sum = 0;
  for (int k = 0; k < longest; ++k) {
    const int i = k * threads_in_grid() + thread_x();
    if (columns[i] >= 0) sum += values[i] * x[columns[i]];
  }
  y[thread_x()] = sum;
}

// A thread per entry. A warp sums each of its rows by shuffles, and adds that to `y` once.
__global__ void thread_per_entry(const int* rows, Csr matrix, const float* x, float* y, int count) {
  const int k = thread_x();
  const int lane = k % 32;
  const int row = k < count ? rows[k] : -1;
  float sum = k < count ? matrix.values[k] * x[matrix.columns[k]] : 0;
  for (int step = 1; step < 32; step *= 2) {
    const float lower = __shfl_up_sync(~0U, sum, step);
    if (__shfl_up_sync(~0U, row, step) == row && lane >= step) sum += lower;
  }
  const int next_row = __shfl_down_sync(~0U, row, 1);
  if (row >= 0 && (lane == 31 || next_row != row)) atomicAdd(&y[row], sum);
}

// The product with a dense matrix of 128 columns, by a warp per row.
__global__ void sparse_by_dense(Csr matrix, const float4* x, float4* y) {
  const int row = thread_x() / 32;
  float4 sum{};
  for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
    const float a = matrix.values[k];
    const float4 b = x[matrix.columns[k] * 32 + thread_x() % 32];
    sum = {sum.x + a * b.x, sum.y + a * b.y, sum.z + a * b.z, sum.w + a * b.w};
  }
  y[thread_x()] = sum;
}

// Where the entries of a square matrix are.
struct Pattern {
  std::vector<int> starts{0}, rows, columns;

  void add(int row, int column) {
    rows.push_back(row);
    columns.push_back(column);
  }
  void end_row() { starts.push_back(columns.size()); }
};

constexpr int longest_in_mesh = 20;

// Short rows, with their entries near the diagonal.
Pattern mesh(int side, unsigned seed) {
  std::mt19937 random(seed);
  Pattern pattern;
  for (int row = 0; row < side; ++row) {
    const int length = longest_in_mesh - random() % 13;
    for (int k = 0; k < length; ++k) pattern.add(row, (row + k * 16 + random() % 16) % side);
    pattern.end_row();
  }
  return pattern;
}

// Row lengths follow a power law, from 6 to 4096, and entries are anywhere.
Pattern graph(int side, unsigned seed) {
  std::mt19937 random(seed);
  Pattern pattern;
  for (int row = 0; row < side; ++row) {
    const int length = std::min(4096.0, 6 / std::pow((random() + 1.0) * 0x1p-32, 0.7));
    for (int k = 0; k < length; ++k) pattern.add(row, random() % side);
    pattern.end_row();
  }
  return pattern;
}

struct Matrix {
  Matrix(const Pattern& pattern, const float* values)
      : starts(upload(pattern.starts)),
        rows(upload(pattern.rows)),
        columns(upload(pattern.columns)),
        csr{starts.data(), columns.data(), values} {}

  workbook::DeviceBuffer<int> starts, rows, columns;
  Csr csr;
};

std::vector<int> ellpack_columns(const Pattern& pattern, int side) {
  std::vector<int> columns(longest_in_mesh * side, -1);
  for (size_t k = 0; k < pattern.columns.size(); ++k) {
    const int row = pattern.rows[k];
    columns[(k - pattern.starts[row]) * side + row] = pattern.columns[k];
  }
  return columns;
}

}  // namespace

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  const float* values = trial.a;
  float* x = trial.b;
  float* y = trial.out;
  const int side = trial.size(1 << 20, 2048);
  const Pattern mesh_pattern = mesh(side, 1);
  const Matrix mesh_matrix(mesh_pattern, values), graph_matrix(graph(side, 2), values),
      small_matrix(graph(side / 8, 3), values);
  const auto padded = upload(ellpack_columns(mesh_pattern, side));
  const Csr even = mesh_matrix.csr, uneven = graph_matrix.csr, small = small_matrix.csr;
  const int entries = graph_matrix.rows.size();
  const auto is_graph_product = [=] __device__(int i) {
    return is_near(y[i], uneven.expected(i, x));
  };

  // clang-format off
  trial("uneven rows by threads", [=] { thread_per_row<<<side / 256, 256>>>(uneven, x, y); }, side, is_graph_product);
  trial("uneven rows by 8 lanes", [=] { lanes_per_row<8><<<side / 16, 128>>>(uneven, x, y); }, side, is_graph_product);
  trial("uneven rows by entries", [&] {
          clear(y, side * sizeof(float));
          thread_per_entry<<<(entries + 255) / 256, 256>>>(graph_matrix.rows.data(), uneven, x, y, entries);
        }, side, is_graph_product);
  trial("short rows by warps", [=] { lanes_per_row<32><<<side / 8, 256>>>(even, x, y); },
        side, [=] __device__(int i) { return is_near(y[i], even.expected(i, x)); });
  trial("short rows in ELLPACK", [&] { ellpack<<<side / 256, 256>>>(padded.data(), values, x, y, longest_in_mesh); },
        side, [=] __device__(int i) {
          double sum = 0;
          for (int k = 0; k < even.starts[i + 1] - even.starts[i]; ++k) sum += values[k * side + i] * x[even.columns[even.starts[i] + k]];
          return is_near(y[i], sum);
        });
  trial("sparse by dense", [=] { sparse_by_dense<<<side / 8 / 4, 128>>>(small, as<float4>(x), as<float4>(y)); },
        side / 8 * 128, [=] __device__(int i) { return is_near(y[i], small.expected(i / 128, x + i % 128, 128)); });
  // clang-format on
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
