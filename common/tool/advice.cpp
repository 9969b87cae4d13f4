// Each sentence is true whenever its topic is reported. None guesses at a cause.
#include <map>

#include "common/tool/lessons.hpp"

namespace tool {

std::string advice_on(const std::string& topic) {
  static const std::map<std::string, std::string> advice{
      {"absent-lane",
       "A shuffle gets nothing defined from a lane that has exited or is not in the mask."},
      {"bank-conflict", "Lanes that want different words of one bank must take turns."},
      {"byte-count",
       "cudaMemcpy and cudaMemset count bytes, from the pointer that they are given."},
      {"capture",
       "While a stream is captured, work may only be added to it: no waiting, and no cudaMalloc."},
      {"cpu-work", "The exercise's work must be done by your kernels, not on the CPU."},
      {"dangling-copy",
       "A graph records a copy's pointers, not its values. cudaMemsetAsync needs no source."},
      {"deadlock", "A thread may wait only for what some running thread will go on to do."},
      {"device-pointer", "Host code reaches device memory only through copies."},
      {"device-reset",
       "A reset takes the streams and memory of the whole program, your caller's too."},
      {"divergent-barrier",
       "Every thread that has not returned must reach the same __syncthreads()."},
      {"empty-launch", "A launch needs at least one block, even when there is nothing to do."},
      {"flood",
       "A printf in a kernel runs once for every thread. Guard it, and try ./workbook run."},
      {"foreign-free", "Free only what you allocate. The arguments belong to the caller."},
      {"garbage-in-sum",
       "Outputs and unwritten memory hold NaN here, and one NaN spoils a whole sum."},
      {"host-pointer", "Kernels and device copies need pointers from cudaMalloc or its kin."},
      {"idle-threads", "Each thread should find its own element from its index, and do that one."},
      {"leak", "Whatever a call creates, it must also free or destroy."},
      {"misaligned", "A type of 16 bytes may only be read or written at a multiple of 16 bytes."},
      {"missing-fence",
       "A __threadfence() is needed on both sides: before the signal, and after the wait for it."},
      {"missing-synchronisation",
       "Launches and asynchronous copies return before their work is done."},
      {"narrow-access",
       "nvcc makes a 16-byte access only through a type with that alignment, like float4."},
      {"not-cleared", "Outputs and scratch memory hold garbage on entry."},
      {"one-block-counted", "The result holds the work of one block, and not that of the others."},
      {"out-of-bounds",
       "A grid usually has more threads than elements, so each access needs its guard."},
      {"past-32-bits",
       "An int or an unsigned cannot count so far: check each index, product and counter."},
      {"precision",
       "The error is too small for a wrong index: somewhere a value passes through too narrow a "
       "type."},
      {"race-between-blocks",
       "No barrier spans blocks. They need atomics, separate places, or a second kernel."},
      {"race-between-streams",
       "Only work on the same stream is in order. Put everything on the stream that you are "
       "given."},
      {"race-in-block",
       "Between one thread's write and another's use there must be a __syncthreads()."},
      {"race-in-global",
       "Threads that share a place in memory need an atomic, or a barrier between them."},
      {"race-in-graph", "A graph's nodes run in any order, unless a dependency joins them."},
      {"race-in-warp",
       "The lanes of a warp need not run in step, volatile or not: they need a barrier too."},
      {"scratch-overrun",
       "The scratch memory has a fixed number of bytes, however large the input is."},
      {"shared-out-of-bounds",
       "Shared memory has the size of its declaration, or the bytes that the launch asked for."},
      {"symbol-address",
       "The host reaches a __device__ variable only by cudaMemcpyFromSymbol, cudaGetSymbolAddress "
       "and their kin."},
      {"tail-unwritten", "The work stops short of the end of the array."},
      {"uncoalesced",
       "Neighbouring threads should touch neighbouring elements in the same instruction."},
      {"unfinished-work",
       "Work must go on the stream that you are given, or be waited for before returning."},
      {"uninitialised", "New device memory holds garbage, not zeros."},
      {"uninitialised-shared",
       "Shared memory starts as garbage, so even an idle thread must fill its slot."},
      {"vendor-library",
       "cuBLAS, CUB and Thrust may not do an exercise's work: they are what you race."},
      {"warp-mask", "The mask names the lanes that make the call, and all of those must make it."},
  };
  const auto found = advice.find(topic);
  return found == advice.end() ? "" : found->second;
}

}  // namespace tool
