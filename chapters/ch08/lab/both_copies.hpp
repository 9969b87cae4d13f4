// What the link to the host allows: a copy in beside a copy out, and no kernel.
#pragma once

#include <algorithm>

#include "common/cuda/handle.hpp"
#include "common/cuda/stream.hpp"
#include "common/lab/lab.hpp"

namespace ch08 {

inline lab::Timing time_both_copies(std::size_t bytes) {
  workbook::Handle<char*, cudaFreeHost> host;
  CUDA_CHECK(cudaMallocHost(host.address(), 2 * bytes));
  const lab::DeviceBuffer<char> buffer(2 * bytes);
  char* device = buffer.data();
  const workbook::Stream other;

  // The first half goes in, as ones, and the second half comes out, as twos.
  const auto run = [&] {
    CUDA_CHECK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyDefault, other));
    lab::copy<char>(host + bytes, device + bytes, bytes);
    other.synchronize();
  };
  const auto poison = [&] {
    std::fill_n(&host[0], 2 * bytes, 1);
    CUDA_CHECK(cudaMemsetAsync(device, 2, 2 * bytes, lab::stream()));
    CUDA_CHECK(cudaStreamSynchronize(lab::stream()));
  };
  const auto verify = [&] {
    const char last_in = lab::to_host(device + bytes - 1, 1)[0];
    lab::expect(last_in == 1 && host[2 * bytes - 1] == 2,
                "a copy is incomplete");
  };
  return lab::time({run, poison, verify}, lab::until_idle);
}

}  // namespace ch08
