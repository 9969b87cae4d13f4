// Products with sparse matrices whose rows have uneven lengths.
#include <cmath>

#include "checked_trials.cuh"
#include "collectives.cuh"

struct Csr {
  int rows;
  const int *starts, *columns;
  const float* values;

  // Checks output `i` of the product with a dense matrix of `width` columns.
  __device__ bool is_right(const float* x, const float* y, int i, int width = 1) const {
    double sum = 0;
    for (int k = starts[i / width]; k < starts[i / width + 1]; ++k)
      sum += values[k] * x[columns[k] * width + i % width];
    return is_near(y[i], sum);
  }
};

struct Pattern {
  std::vector<int> starts{0}, columns;

  // Row lengths follow a Pareto law. Each column is at most `band` after its row, wrapping round.
  Pattern(int rows, int shortest, int longest, double exponent, int band) {
    std::mt19937 random(rows + shortest);
    for (int row = 0; row < rows; ++row) {
      const int length =
          std::min<double>(longest, shortest * std::pow((random() + 1.0) * 0x1p-32, -1 / exponent));
      for (int k = 0; k < length; ++k) columns.push_back((row + random() % band) % rows);
      std::sort(columns.end() - length, columns.end());
      starts.push_back(columns.size());
    }
  }
};

struct Matrix {
  Pattern host;
  const float* values;
  workbook::DeviceBuffer<int> starts = upload(host.starts), columns = upload(host.columns);
  Csr csr{static_cast<int>(host.starts.size()) - 1, starts.data(), columns.data(), values};
};

__global__ void thread_per_row(Csr matrix, const float* x, float* y) {
  const int row = thread_x();
  if (row >= matrix.rows) return;
  float sum = 0;
  for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k)
    sum += matrix.values[k] * x[matrix.columns[k]];
  y[row] = sum;
}

// The number of rows is a multiple of 32, so every lane reaches the shuffles.
__global__ void eight_lanes_per_row(Csr matrix, const float* __restrict__ x, float* y) {
  const int row = thread_x() / 8, lane = threadIdx.x % 8, end = matrix.starts[row + 1];
  float sum = 0;
  for (int k = matrix.starts[row] + lane; k < end; k += 8)
    sum += matrix.values[k] * x[matrix.columns[k]];
  sum = warp_sum<8>(sum);
  if (lane == 0) y[row] = sum;
}

constexpr int capacity = 1024;

// CSR-Adaptive: a block takes as many rows as fit in shared memory, or one long row.
__global__ void adaptive_blocks(Csr matrix, const int* first_rows, const float* x, float* y) {
  __shared__ float products[capacity];
  const int first_row = first_rows[blockIdx.x], end_row = first_rows[blockIdx.x + 1];
  const int first = matrix.starts[first_row], end = matrix.starts[end_row];
  if (end_row - first_row == 1) {
    float sum = 0;
    for (int k = first + threadIdx.x; k < end; k += blockDim.x)
      sum += matrix.values[k] * x[matrix.columns[k]];
    sum = block_sum(sum);
    if (threadIdx.x == 0) y[first_row] = sum;
    return;
  }
  for (int k = first + threadIdx.x; k < end; k += blockDim.x)
    products[k - first] = matrix.values[k] * x[matrix.columns[k]];
  __syncthreads();  // every product is there
  for (int row = first_row + threadIdx.x; row < end_row; row += blockDim.x) {
    float sum = 0;
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) sum += products[k - first];
    y[row] = sum;
  }
}

__global__ void coo_with_atomics(const int* rows, const int* columns, const float* values,
                                 int count, const float* x, float* y) {
  for (int k = thread_x(); k < count; k += threads_in_grid())
    atomicAdd(&y[rows[k]], values[k] * x[columns[k]]);
}

// Each slice of 32 rows is padded to its longest row, and stored column by column.
__global__ void sliced_ell(const int* __restrict__ starts, const int* __restrict__ columns,
                           const float* __restrict__ values, const float* __restrict__ x,
                           float* y) {
  const int slice = thread_x() / 32, end = starts[slice + 1];
  float sum = 0;
#pragma unroll 4
  for (int k = starts[slice] + threadIdx.x % 32; k < end; k += 32) {
    const int column = columns[k];
    if (column >= 0) sum += values[k] * x[column];
  }
  y[thread_x()] = sum;
}

// The dense matrix has 128 columns. A warp loads 32 entries of its row and passes them round.
__global__ void sparse_by_dense(Csr matrix, const float4* __restrict__ x, float4* y) {
  const int row = thread_x() / 32, lane = threadIdx.x % 32, end = matrix.starts[row + 1];
  float4 sum{};
  for (int first = matrix.starts[row]; first < end; first += 32) {
    const int count = min(32, end - first),
              column = lane < count ? matrix.columns[first + lane] : 0;
    const float value = lane < count ? matrix.values[first + lane] : 0;
    for (int j = 0; j < count; ++j) {
      const float weight = __shfl_sync(~0U, value, j);
      const float4 v = x[__shfl_sync(~0U, column, j) * 32 + lane];
      sum = {sum.x + weight * v.x, sum.y + weight * v.y, sum.z + weight * v.z,
             sum.w + weight * v.w};
    }
  }
  y[thread_x()] = sum;
}

int main(int argc, char** argv) try {
  CheckedTrials trial(argc, argv);
  float *x = trial.b, *y = trial.out;
  const int rows = trial.size(1 << 20, 256), nodes = trial.size(1 << 17, 32);
  const Matrix web{Pattern(rows, 4, 3000, 1.5, rows), trial.a};
  const Matrix banded{Pattern(rows / 2, 12, 1500, 1.8, 4096), trial.a};
  const Matrix mesh{Pattern(rows, 10, 40, 5, 600), trial.a};
  const Matrix graph{Pattern(nodes, 8, trial.size(2000, 70), 1.4, nodes), trial.a};
  const auto check = [=](Csr csr, int width) {
    return [=] __device__(int i) { return csr.is_right(x, y, i, width); };
  };

  trial(
      "CSR by threads", [&] { thread_per_row<<<(rows / 2 + 255) / 256, 256>>>(banded.csr, x, y); },
      rows / 2, check(banded.csr, 1));
  trial(
      "CSR by eight lanes", [&] { eight_lanes_per_row<<<rows / 16, 128>>>(web.csr, x, y); }, rows,
      check(web.csr, 1));

  std::vector<int> cuts{0};
  for (int row = 1; row < rows; ++row)
    if (web.host.starts[row + 1] - web.host.starts[cuts.back()] > capacity) cuts.push_back(row);
  const int blocks = cuts.size();
  cuts.push_back(rows);
  const auto first_rows = upload(cuts);
  trial(
      "CSR by adaptive blocks",
      [&] { adaptive_blocks<<<blocks, 256>>>(web.csr, first_rows.data(), x, y); }, rows,
      check(web.csr, 1));

  std::vector<int> owners;
  for (int row = 0; row < rows / 2; ++row) owners.resize(banded.host.starts[row + 1], row);
  const auto coo_rows = upload(owners);
  trial(
      "COO with atomics",
      [&] {
        clear(y, rows / 2 * sizeof(float));
        coo_with_atomics<<<trial.size(2048, 3), 256>>>(coo_rows.data(), banded.csr.columns,
                                                       banded.values, owners.size(), x, y);
      },
      rows / 2, check(banded.csr, 1));

  std::vector<float> entries(mesh.host.columns.size()), padded_values;
  CUDA_CHECK(cudaMemcpy(entries.data(), mesh.values, entries.size() * sizeof(float),
                        cudaMemcpyDeviceToHost));
  std::vector<int> slices{0}, padded_columns;
  for (int row = 0; row < rows; ++row) {
    for (int k = mesh.host.starts[row], j = 0; k < mesh.host.starts[row + 1]; ++k, ++j) {
      const size_t first = slices.back() + 32 * j;
      if (first == padded_columns.size())
        padded_columns.resize(first + 32, -1), padded_values.resize(first + 32);
      padded_columns[first + row % 32] = mesh.host.columns[k];
      padded_values[first + row % 32] = entries[k];
    }
    if (row % 32 == 31) slices.push_back(padded_columns.size());
  }
  const auto ell_starts = upload(slices), ell_columns = upload(padded_columns);
  const auto ell_values = upload(padded_values);
  trial(
      "sliced ELL",
      [&] {
        sliced_ell<<<rows / 256, 256>>>(ell_starts.data(), ell_columns.data(), ell_values.data(), x,
                                        y);
      },
      rows, check(mesh.csr, 1));

  trial(
      "sparse by dense",
      [&] { sparse_by_dense<<<nodes / 4, 128>>>(graph.csr, as<float4>(x), as<float4>(y)); },
      nodes * 128, check(graph.csr, 128));
  return trial.exit_status();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
