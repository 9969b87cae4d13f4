// Every way in which a check can fail. topics.hpp includes this file twice.
//
// A CAUSE has a section of a lesson, marked with its spelling, and may have a sentence of advice.
// That sentence is true whenever the topic is reported. A SYMPTOM says that no cause is known, and
// leads to the exercise's own section.
CAUSE(absent_lane, "absent-lane",
      "A shuffle gets nothing defined from a lane that has exited or is not in the mask.")
CAUSE(
    allocation_overrun, "allocation-overrun",
    "The second line allocates it. Either that asks for too few bytes, or the index is too large.")
CAUSE(array_index, "array-index", "")
CAUSE(assertion, "assertion", "")
CAUSE(bad_launch, "bad-launch", "")
CAUSE(bank_conflict, "bank-conflict",
      "Lanes that want different words of one bank must take turns.")
CAUSE(byte_count, "byte-count",
      "cudaMemcpy and cudaMemset count bytes, from the pointer that they are given.")
CAUSE(capture, "capture",
      "While a stream is captured, work may only be added to it: no waiting, and no cudaMalloc.")
CAUSE(compile, "compile", "")
CAUSE(copy_direction, "copy-direction", "")
CAUSE(copy_in_flight, "copy-in-flight", "")
CAUSE(cpu_work, "cpu-work", "The exercise's work must be done by your kernels, not on the CPU.")
CAUSE(crash, "crash", "")
CAUSE(cuda_error, "cuda-error", "")
CAUSE(counted_twice, "counted-twice", "")
CAUSE(dangling_copy, "dangling-copy",
      "A graph records a copy's pointers, not its values. cudaMemsetAsync needs no source.")
CAUSE(deadlock, "deadlock", "A thread may wait only for what some running thread will go on to do.")
CAUSE(device_pointer, "device-pointer", "Host code reaches device memory only through copies.")
CAUSE(device_reset, "device-reset",
      "A reset takes the streams and memory of the whole program, your caller's too.")
CAUSE(discarded_read, "discarded-read", "")
CAUSE(divergent_barrier, "divergent-barrier",
      "Every thread that has not returned must reach the same __syncthreads().")
CAUSE(empty_launch, "empty-launch", "A launch needs at least one block.")
CAUSE(endless_loop, "endless-loop", "")
CAUSE(event, "event", "")
CAUSE(exception, "exception", "")
CAUSE(exit, "exit", "")
CAUSE(extern_shared_type, "extern-shared-type",
      "All extern __shared__ arrays of one name must have one type. Declare bytes, and cast.")
CAUSE(failed_call, "failed-call", "")
CAUSE(flood, "flood",
      "A printf in a kernel runs once for every thread. Guard it, and try ./workbook run.")
CAUSE(foreign_free, "foreign-free",
      "Free only what you allocate. The arguments belong to the caller.")
CAUSE(fragment_alignment, "fragment-alignment", "")
CAUSE(fragment_warp, "fragment-warp", "")
CAUSE(garbage_in_sum, "garbage-in-sum",
      "Outputs and unwritten memory hold NaN here, and one NaN spoils a whole sum.")
CAUSE(grid_barrier, "grid-barrier",
      "Only cudaLaunchCooperativeKernel allows that. The end of a kernel is a barrier too.")
CAUSE(host_pointer, "host-pointer",
      "Kernels and device copies need pointers from cudaMalloc or the like.")
CAUSE(idle_threads, "idle-threads",
      "Each thread should find its own element from its index, and do that one.")
CAUSE(input_changed, "input-changed", "")
CAUSE(launch_shape, "launch-shape", "")
CAUSE(leak, "leak", "Whatever a call creates, it must also free or destroy.")
CAUSE(left_over, "left-over",
      "A __device__ variable keeps its value between calls, so each call must reset it.")
CAUSE(limit, "limit", "")
CAUSE(link, "link", "")
CAUSE(misaligned, "misaligned",
      "A wide type, such as float4, may be read or written only at a multiple of its size.")
CAUSE(missing_fence, "missing-fence",
      "A __threadfence() is needed on both sides: before the signal, and after the wait for it.")
CAUSE(missing_synchronisation, "missing-synchronisation",
      "Launches and asynchronous copies return before their work is done.")
CAUSE(narrow_access, "narrow-access",
      "nvcc makes a 16-byte access only through a type with that alignment, like float4.")
CAUSE(no_reuse, "no-reuse", "")
CAUSE(not_cleared, "not-cleared", "Outputs and scratch memory hold garbage on entry.")
CAUSE(not_finite, "not-finite", "")
CAUSE(not_split, "not-split", "")
CAUSE(nothing_written, "nothing-written", "")
CAUSE(one_block_counted, "one-block-counted",
      "The result holds the work of one block, and not that of the others.")
CAUSE(out_of_bounds, "out-of-bounds", "")
CAUSE(overlapping_copy, "overlapping-copy",
      "A copy moves its bytes in any order, so go through a second buffer.")
CAUSE(part_counted, "part-counted", "")
CAUSE(past_32_bits, "past-32-bits",
      "An int or an unsigned cannot count so far: check each index, product and counter.")
CAUSE(
    precision, "precision",
    "The error is too small for a wrong index: somewhere a value passes through too narrow a type.")
CAUSE(printf_format, "printf-format",
      "Cast the value to unsigned long long, and print it with %llu.")
CAUSE(race_between_blocks, "race-between-blocks",
      "No barrier spans blocks. They need atomics, separate places, or a second kernel.")
CAUSE(
    race_between_streams, "race-between-streams",
    "Only a stream, or a wait for an event, puts work in order. Check which ones this work names.")
CAUSE(race_in_block, "race-in-block",
      "Between one thread's write and another's use there must be a __syncthreads().")
CAUSE(race_in_global, "race-in-global",
      "Threads that share a place in memory need an atomic, or a barrier between them.")
CAUSE(race_in_graph, "race-in-graph",
      "A graph's nodes run in any order, unless a dependency joins them.")
CAUSE(race_in_warp, "race-in-warp",
      "The lanes of a warp need not run in step, volatile or not: they need a barrier too.")
CAUSE(repeated_work, "repeated-work", "")
CAUSE(scratch_overrun, "scratch-overrun",
      "The scratch memory has only the bytes that the contract gives.")
CAUSE(shared_out_of_bounds, "shared-out-of-bounds",
      "Shared memory has the size of its declaration, or the bytes that the launch asked for.")
CAUSE(signature, "signature", "")
CAUSE(stale_read, "stale-read",
      "Use __ldg and const __restrict__ only for data that the kernel never writes.")
CAUSE(stray_character, "stray-character",
      "This usually comes from copying code out of a web page, a PDF or a word processor.")
CAUSE(symbol_address, "symbol-address",
      "The host reaches a __device__ variable only by cudaMemcpyFromSymbol, cudaGetSymbolAddress "
      "and the like.")
CAUSE(tail_unwritten, "tail-unwritten",
      "Either the work stops short of the end of the array, or an index is wrong.")
CAUSE(too_many_atomics, "too-many-atomics", "")
CAUSE(too_many_copies, "too-many-copies", "")
CAUSE(too_many_registers, "too-many-registers",
      "Use smaller blocks, or keep fewer values in each thread.")
CAUSE(uncoalesced, "uncoalesced",
      "Neighbouring threads should touch neighbouring elements in the same instruction.")
CAUSE(unfinished_work, "unfinished-work",
      "Work must go on the stream that you are given, or be waited for before returning.")
CAUSE(uninitialised, "uninitialised", "New device memory holds garbage, not zeros.")
CAUSE(uninitialised_shared, "uninitialised-shared",
      "Shared memory starts as garbage, not as zeros.")
CAUSE(unsafe_handover, "unsafe-handover",
      "Write the data, then __threadfence(), then __syncthreads() if several threads wrote, and "
      "only then the flag. After that, leave the data alone.")
CAUSE(unset_variable, "unset-variable", "A local variable starts as garbage, not as 0.")
CAUSE(unwritten, "unwritten", "")
CAUSE(use_after_free, "use-after-free", "")
CAUSE(vendor_library, "vendor-library",
      "cuBLAS, CUB and Thrust may not do an exercise's work: they are what you race.")
CAUSE(warp_mask, "warp-mask",
      "The mask names the lanes that make the call, and all of those must make it.")
CAUSE(wild_pointer, "wild-pointer", "")

SYMPTOM(too_slow, "too-slow")
SYMPTOM(wrong_entry, "wrong-entry")
SYMPTOM(wrong_sum, "wrong-sum")
SYMPTOM(wrong_value, "wrong-value")
