// Runs gpt2_step for generate.py. Its input is the model's four sizes, its
// weights as halves, and then one token at a time. For each token, it writes
// the logits.
#include <unistd.h>

#include <cstdio>
#include <deque>
#include <stdexcept>
#include <vector>

#include "chapters/ch12/contract.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/stream.hpp"

namespace {

using namespace workbook;

template <typename T>
std::vector<T> receive(std::size_t count) {
  std::vector<T> values(count);
  if (std::fread(values.data(), sizeof(T), count, stdin) != count) {
    throw std::runtime_error("the model's weights end too soon");
  }
  return values;
}

// Owns the weights and the cache. The order of the reads is that of
// weights_in_order() in model_files.py.
class Model {
 public:
  Model() {
    const std::vector<int> sizes = receive<int>(4);
    gpt2 = {sizes[0], sizes[1], sizes[2], sizes[3]};
    const std::size_t width = gpt2.width;
    gpt2.token_embeddings = upload(gpt2.vocabulary * width);
    gpt2.position_embeddings = upload(gpt2.context * width);
    for (int i = 0; i < gpt2.layer_count; ++i) {
      layers_.push_back({norm(), linear(3 * width, width), linear(width, width),
                         norm(), linear(4 * width, width),
                         linear(width, 4 * width), cache(), cache()});
    }
    gpt2.layers = layers_.data();
    gpt2.final_norm = norm();
  }

  Gpt2 gpt2;

 private:
  const __half* upload(std::size_t count) {
    const DeviceBuffer<__half>& array = arrays_.emplace_back(count);
    CUDA_CHECK(cudaMemcpy(array.data(), receive<char>(array.bytes()).data(),
                          array.bytes(), cudaMemcpyHostToDevice));
    return array.data();
  }
  Norm norm() { return {upload(gpt2.width), upload(gpt2.width)}; }
  Linear linear(std::size_t outputs, std::size_t inputs) {
    return {upload(outputs * inputs), upload(outputs)};
  }
  __half* cache() {
    return arrays_.emplace_back(gpt2.context * gpt2.width).data();
  }

  std::deque<DeviceBuffer<__half>> arrays_;
  std::vector<Gpt2Layer> layers_;
};

void serve(std::FILE* replies) {
  const Model model;
  const Gpt2& gpt2 = model.gpt2;
  const DeviceBuffer<int> token(1);
  const DeviceBuffer<int> position(1);
  const DeviceBuffer<float> hidden((gpt2.layer_count + 1) * gpt2.width);
  const DeviceBuffer<float> logits(gpt2.vocabulary);
  const DeviceBuffer<char> scratch(gpt2_scratch_bytes(gpt2.width));
  CUDA_CHECK(cudaDeviceSynchronize());  // the stream does not wait for uploads

  const Stream stream;
  Handle<cudaGraph_t, cudaGraphDestroy> graph;
  Handle<cudaGraphExec_t, cudaGraphExecDestroy> step;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  // Logits that are never written stay NaN, which generate.py reports.
  CUDA_CHECK(cudaMemsetAsync(logits.data(), 0xff, logits.bytes(), stream));
  gpt2_step(gpt2, token.data(), position.data(), hidden.data(), logits.data(),
            scratch.data(), stream);
  CUDA_CHECK(cudaStreamEndCapture(stream, graph.address()));
  CUDA_CHECK(cudaGraphInstantiate(step.address(), graph));

  const auto copy = [&](void* to, const void* from, std::size_t bytes) {
    CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  };
  std::vector<float> reply(logits.size());
  int next = 0;
  for (int at = 0; std::fread(&next, sizeof next, 1, stdin) == 1; ++at) {
    copy(token.data(), &next, sizeof next);
    copy(position.data(), &at, sizeof at);
    CUDA_CHECK(cudaGraphLaunch(step, stream));
    copy(reply.data(), logits.data(), logits.bytes());
    stream.synchronize();
    std::fwrite(reply.data(), sizeof(float), reply.size(), replies);
    std::fflush(replies);
  }
}

}  // namespace

int main() try {
  // A printf in gpt2_step must not get into the replies.
  std::FILE* replies = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  serve(replies);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
