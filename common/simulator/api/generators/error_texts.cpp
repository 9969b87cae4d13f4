// error_texts FILE writes the simulator's cudaGetErrorName and cudaGetErrorString there. It is
// linked with the real runtime, which needs no GPU to say what its errors are called.
#include <cuda_runtime_api.h>

#include <fstream>
#include <iomanip>
#include <string_view>

namespace {

void write_function(std::ostream& out, const char* name, const char* (*text_of)(cudaError_t)) {
  const std::string_view unknown = text_of(static_cast<cudaError_t>(cudaErrorUnknown + 1));
  out << "extern \"C\" const char* " << name << "(int error) {\n  switch (error) {\n";
  for (int error = cudaSuccess; error <= cudaErrorApiFailureBase; ++error) {
    const std::string_view text = text_of(static_cast<cudaError_t>(error));
    if (text != unknown) out << "    case " << error << ": return " << std::quoted(text) << ";\n";
  }
  out << "    default: return " << std::quoted(unknown) << ";\n  }\n}\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  std::ofstream out(argv[1]);
  write_function(out, "cudaGetErrorName", cudaGetErrorName);
  write_function(out, "cudaGetErrorString", cudaGetErrorString);
  return out.flush() ? 0 : 1;
}
