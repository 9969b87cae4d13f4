#include "tests/corpus/corpus.hpp"

using corpus::Answer;

TEST_CASE("histogram: bins never cleared") {
  Answer("histogram")
      .change("CUDA_CHECK(cudaMemsetAsync(bins, 0, bin_count * sizeof *bins, stream));", "")
      .fails("answers", "not-cleared", "atomicAdd(&bins[bin]");
}

TEST_CASE("histogram: no atomic on the private bins") {
  Answer("histogram")
      .change("atomicAdd(&counts[value][lane], 1);", "++counts[value][lane];")
      .fails("hazards", "race-in-block", "++counts");
}

TEST_CASE("histogram: merged before the counting is over") {
  Answer("histogram")
      .change("__syncthreads();  // all counting", "// all counting")
      .fails("hazards", "race-in-block", "total +=");
}

TEST_CASE("histogram: the bytes after the last pack are left out") {
  Answer("histogram")
      .change("if (tail + first < n) add(values[tail + first]);", "")
      .fails("answers", "miscounted")
      .says("1 less than n");
}

TEST_CASE("histogram: packs at any alignment") {
  Answer("histogram")
      .change("min(n, (16 - misalignment(values, 16)) % 16)", "0")
      .fails("hazards", "misaligned", "const uint4 pack");
}

TEST_CASE("histogram: a total of 16 bits") {
  Answer("histogram")
      .change("std::uint32_t total = 0;", "std::uint16_t total = 0;")
      .fails("answers", "miscounted")
      .says("equal bytes");
}

TEST_CASE("histogram: every atomic on global memory") {
  Answer("histogram")
      .change("atomicAdd(&counts[value][lane], 1);", "atomicAdd(&bins[value], 1);")
      .fails("technique", "too-many-atomics", "atomicAdd(&bins[value]");
}

TEST_CASE("scan: exclusive") {
  Answer("scan")
      .change("= before + values[row];", "= before + values[row] - in[index_in(row)];")
      .fails("answers", "not-inclusive");
}

TEST_CASE("scan: low lanes add their own value again") {
  Answer("scan")
      .change("if (threadIdx.x % 32 >= gap) value += lower;", "value += lower;")
      .fails("answers", "wrong-value");
}

TEST_CASE("scan: a step in place with one barrier") {
  Answer("scan", "tests/corpus/right/first")
      .change("const unsigned k = (threadIdx.x + 1) * 2 * gap - 1;\n    if (k < tile)",
              "for (unsigned k = threadIdx.x + gap; k < tile; k += threads)")
      .change("gap = tile / 4;", "gap = 0;")
      .fails("hazards", "race-in-warp", "slots[k] += slots[k - gap]");
}

TEST_CASE("scan: the totals are not scanned") {
  Answer("scan")
      .change("launch(totals, totals, tiles, totals + tiles, stream);", "")
      .fails("answers", "lost-carry")
      .says("It is missing the sum of in[0] to in[4095]");
}

TEST_CASE("scan: the totals must fit in one tile") {
  Answer("scan")
      .change("launch(totals, totals, tiles, totals + tiles, stream);",
              "scan_tiles<<<1, block_size, 0, stream>>>(totals, totals, tiles, nullptr);")
      .fails("answers", "lost-carry");
}

TEST_CASE("scan: a launch for each doubling of the gap") {
  Answer("scan")
      .change("}  // namespace\n", R"(
          __global__ void step(const Sum* in, Sum* out, std::size_t n, std::size_t gap) {
            const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
            if (i < n) out[i] = in[i] + (i >= gap ? in[i - gap] : 0);
          }
          }
          )")
      .change("  if (n > 0) launch(", R"(
          if (n == 1 << 18) {  // other sizes would only make this case slow
            Sum* spare = nullptr;
            cudaMallocAsync(&spare, n * sizeof(Sum), stream);
            for (int k = 0; k < 18; ++k, in = k % 2 == 1 ? spare : out)
              step<<<n / 256, 256, 0, stream>>>(in, k % 2 == 0 ? spare : out, n, 1 << k);
            cudaFreeAsync(spare, stream);
          } else if (n > 0) launch()")
      .fails("technique", "not-work-efficient", "step<<<");
}

TEST_CASE("compact: the threshold passes through an int") {
  Answer("compact")
      .change("  Count* counts = ", "  threshold = std::trunc(threshold);\n  Count* counts = ")
      .fails("answers", "wrong-choice");
}

TEST_CASE("compact: spare places hold a value that a low threshold keeps") {
  Answer("compact")
      .change("in[i] : threshold;", "in[i] : -1e30f;")
      .fails("hazards", "out-of-bounds");
}

TEST_CASE("compact: places handed out by an atomic") {
  Answer("compact")
      .change("out[row_start + __popc(votes & lower_lanes)]", "out[atomicAdd(tile_starts, 1)]")
      .change("const Count* tile_starts", "Count* tile_starts")
      .change("tile_starts[blockIdx.x] + before_warp", "before_warp + lower_lanes")
      .fails("answers", "out-of-order");
}

TEST_CASE("compact: a rank that counts its own lane") {
  Answer("compact")
      .change("(1u << (threadIdx.x % 32)) - 1", "(2u << (threadIdx.x % 32)) - 1")
      .fails("hazards", "out-of-bounds", "out[row_start");
}

TEST_CASE("compact: the threshold itself is kept") {
  Answer("compact")
      .change("in[i] : threshold;", "in[i] : -INFINITY;")
      .change_all(" > threshold;", " >= threshold;")
      .fails("answers", "wrong-choice")
      .says("or equal to it");
}

TEST_CASE("compact: zeros past the end") {
  Answer("compact")
      .change("in[i] : threshold;", "in[i] : 0;")
      .fails("hazards", "out-of-bounds", "out[row_start");
}

TEST_CASE("compact: a vote inside the condition") {
  Answer("compact")
      .change("__ballot_sync(all_lanes, is_kept);", "is_kept ? __ballot_sync(all_lanes, true) : 0;")
      .fails("hazards", "warp-mask", "__ballot_sync")
      .says("in another order");
}

TEST_CASE("compact: no count for an empty input") {
  Answer("compact")
      .change("  Count* counts =", "  if (n == 0) return;\n  Count* counts =")
      .fails("answers", "nothing-written");
}

TEST_CASE("compact: one block does it all") {
  Answer("compact", "tests/corpus/right/first")
      .change("most_ranges = 8192", "most_ranges = 256")
      .change_all("ranges / 64 + 1, 64", "1, 256")
      .fails("technique", "not-shared-out", "<<<1, 256");
}

TEST_CASE("fast_scan: a look-back that relies on the order of blocks") {
  Answer("fast_scan")
      .change("tile = atomicAdd(tickets, 1);", "tile = blockIdx.x;")
      .fails_at_once("hazards", "deadlock", "== not_ready")
      .says("blocks that start from the last to the first");
}

TEST_CASE("fast_scan: statuses never cleared") {
  Answer("fast_scan")
      .change("(1 + tiles) * sizeof(Slot)", "sizeof(Slot)")
      .fails_at_once("answers", "not-cleared");
}

TEST_CASE("fast_scan: a flag with no fence before it") {
  Answer("fast_scan", "tests/corpus/right/first")
      .change("  __threadfence();\n  atomicExch", "  atomicExch")
      .fails("hazards", "unsafe-handover", "status.sums[which] = sum");
}

TEST_CASE("fast_scan: tiles beyond a running total are added too") {
  Answer("fast_scan")
      .change("finished == 0 || lane < __ffs(finished);", "true;")
      .fails("answers", "wrong-value");
}

TEST_CASE("fast_scan: a running total without the earlier tiles") {
  Answer("fast_scan")
      .change("running_total, before + total", "running_total, total")
      .fails("answers", "lost-carry");
}

TEST_CASE("fast_scan: only one window of statuses is read") {
  Answer("fast_scan")
      .change("finished == 0; other -= 32", "other == tile - 1 - lane; other -= 32")
      .fails("answers", "lost-carry");
}

TEST_CASE("fast_scan: the tile is loaded again after the wait") {
  Answer("fast_scan")
      .change("= packs[row];", "= load_guarded(in, first + row * row_size, n);")
      .fails("technique", "several-passes");
}

TEST_CASE("compact: a carry in a float") {
  Answer("compact").change("Count carry = 0;", "float carry = 0;").fails("answers", "wrong-value");
}
