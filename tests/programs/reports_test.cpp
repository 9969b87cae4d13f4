// What a report names, and what it leaves out.
#include "common/support/toolchain/removals.hpp"
#include "tests/programs/learner.hpp"

TEST_CASE_METHOD(Learner, "a report names the right array and the call of a wrapper") {
  const sys::Outcome outcome = run(R"(__device__ void put(int* at) { *at = 1; }
      __global__ void fill(int* first, int* second) {
        put(first + threadIdx.x);
        put(second + threadIdx.x);
      }
      int main() {
        int *wide, *narrow;
        cudaMalloc(&wide, 8); cudaMalloc(&narrow, 4);
        fill<<<1, 2>>>(wide, narrow);
        cudaFree(wide); cudaFree(narrow);
      })");
  CHECK_THAT(outcome.output, ContainsSubstring("writes narrow[1]") &&
                                 ContainsSubstring("called from main.cu:6   put(second"));

  const sys::Outcome unchecked = script("run main.cu --no-checks");
  CHECK(unchecked.succeeded());
  CHECK(unchecked.output.empty());
}

TEST_CASE_METHOD(Learner, "what only follows from a fault or a failed call is left out") {
  const sys::Outcome refused = run(R"(__global__ void put(int* out) { *out = 1; }
      __global__ void show(int* in) { printf("%d", *in); }
      int main(int count, char**) {
        int* word;
        cudaMalloc(&word, 4);
        if (count == 1) put<<<1, 2000>>>(word); else put<<<1, 1>>>(nullptr);
        show<<<1, 1>>>(word);
        if (cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess) cudaFree(word);
      })");
  for (const std::string& output : {refused.output, script("run main.cu -- fault").output}) {
    CHECK_THAT(output, ContainsSubstring("HAZARD") && !ContainsSubstring("Note"));
    CHECK(output.find("HAZARD") == output.rfind("HAZARD"));
  }
}

TEST_CASE("an error about something that CUDA has removed gets its replacement") {
  using toolchain::replacements_for;
  CHECK(replacements_for(R"(a.cu(1): error: identifier "cudaThreadSynchronize" is undefined)") ==
        "\nCUDA 13 removed cudaThreadSynchronize. Use cudaDeviceSynchronize.");
  CHECK_THAT(replacements_for("error: 'struct cudaDeviceProp' has no member named 'clockRate'"),
             ContainsSubstring("cudaDevAttrClockRate"));
  CHECK_THAT(replacements_for(R"(error: identifier "PFN_cuTensorMapEncodeTiled" is undefined)"),
             ContainsSubstring("Use PFN_cuTensorMapEncodeTiled_v12000"));
  CHECK(replacements_for(R"(error: class "Engine" has no member "clockRate")").empty());
}
