// Every way in which a check can fail. topics.hpp includes this file twice.
//
// A CAUSE has a section of a lesson, marked with its spelling, and may have a sentence of advice.
// That sentence is true whenever the topic is reported. A SYMPTOM says that no cause is known, and
// leads to the exercise's own section.
CAUSE(absent_lane, "absent-lane",
      "A shuffle returns an undefined value from a lane that has exited or is not in the mask.")
CAUSE(allocation_overrun, "allocation-overrun",
      "The second line above allocates the buffer. Either it is too small, or the index is too "
      "large.")
CAUSE(array_index, "array-index", "")
CAUSE(assertion, "assertion", "")
CAUSE(bad_launch, "bad-launch", "")
CAUSE(bank_conflict, "bank-conflict",
      "Lanes that access different words of the same bank are served one after another.")
CAUSE(barrier_bytes, "barrier-bytes", "")
CAUSE(bulk_copy, "bulk-copy", "")
CAUSE(bulk_in_flight, "bulk-in-flight", "")
CAUSE(byte_count, "byte-count",
      "cudaMemcpy and cudaMemset take a size in bytes, counted from the pointer that you pass.")
CAUSE(capture, "capture",
      "During stream capture you may only queue work. Do not synchronize or call cudaMalloc.")
CAUSE(cluster_lifetime, "cluster-lifetime", "")
CAUSE(compile, "compile", "")
CAUSE(copy_direction, "copy-direction", "")
CAUSE(copy_in_flight, "copy-in-flight", "")
CAUSE(cpu_work, "cpu-work", "The exercise's work must be done by your kernels, not on the CPU.")
CAUSE(crash, "crash", "")
CAUSE(cuda_error, "cuda-error", "")
CAUSE(counted_twice, "counted-twice", "")
CAUSE(dangling_copy, "dangling-copy",
      "A graph records a copy's pointers, not its values. cudaMemsetAsync needs no source.")
CAUSE(deadlock, "deadlock",
      "This is a deadlock. A thread may wait only for something that a running thread will do.")
CAUSE(device_pointer, "device-pointer",
      "Host code cannot access device memory directly. Use cudaMemcpy.")
CAUSE(device_reset, "device-reset",
      "A reset destroys the streams and memory of the whole program, including your caller's.")
CAUSE(discarded_read, "discarded-read", "")
CAUSE(divergent_barrier, "divergent-barrier",
      "Every thread that has not returned must reach the same __syncthreads().")
CAUSE(early_launch, "early-launch", "")
CAUSE(empty_launch, "empty-launch", "A launch needs at least one block.")
CAUSE(endless_loop, "endless-loop", "")
CAUSE(event, "event", "")
CAUSE(exception, "exception", "")
CAUSE(exit, "exit", "")
CAUSE(extern_shared_type, "extern-shared-type",
      "All extern __shared__ arrays of one name must have one type. Declare bytes, and cast.")
CAUSE(failed_call, "failed-call", "")
CAUSE(flood, "flood",
      "A printf in a kernel runs once per thread. Put it inside an if, and try ./workbook run.")
CAUSE(foreign_free, "foreign-free",
      "Free only what you allocate. The arguments belong to the caller.")
CAUSE(fragment_alignment, "fragment-alignment", "")
CAUSE(fragment_warp, "fragment-warp", "")
CAUSE(garbage_in_sum, "garbage-in-sum",
      "Outputs and unwritten memory hold NaN here, and one NaN makes a whole sum NaN.")
CAUSE(
    grid_barrier, "grid-barrier",
    "A grid-wide barrier needs cudaLaunchCooperativeKernel. Or split the kernel into two launches.")
CAUSE(host_pointer, "host-pointer",
      "Kernels and device copies need device pointers, such as those from cudaMalloc.")
CAUSE(idle_threads, "idle-threads",
      "Each thread should use its index to choose one element, and process only that element.")
CAUSE(input_changed, "input-changed", "")
CAUSE(launch_shape, "launch-shape", "")
CAUSE(leak, "leak", "Each call must free or destroy everything that it creates.")
CAUSE(left_over, "left-over",
      "A __device__ variable keeps its value between calls, so each call must reset it.")
CAUSE(limit, "limit", "")
CAUSE(link, "link", "")
CAUSE(misaligned, "misaligned",
      "A wide type, such as float4, needs an address that is a multiple of its size.")
CAUSE(missing_fence, "missing-fence",
      "A __threadfence() is needed on both sides: before the signal, and after the wait for it.")
CAUSE(missing_proxy_fence, "missing-proxy-fence", "")
CAUSE(missing_synchronisation, "missing-synchronisation",
      "Launches and asynchronous copies return before their work is done.")
CAUSE(narrow_access, "narrow-access",
      "nvcc makes a 16-byte access only through a type with that alignment, like float4.")
CAUSE(no_reuse, "no-reuse", "")
CAUSE(not_cleared, "not-cleared",
      "Outputs and scratch memory hold garbage when your function is called.")
CAUSE(not_finite, "not-finite", "")
CAUSE(not_split, "not-split", "")
CAUSE(nothing_written, "nothing-written", "")
CAUSE(one_block_counted, "one-block-counted",
      "The result holds the work of one block, and not that of the others.")
CAUSE(out_of_bounds, "out-of-bounds", "")
CAUSE(overlapping_copy, "overlapping-copy",
      "A copy moves its bytes in any order, so copy through a temporary buffer.")
CAUSE(part_counted, "part-counted", "")
CAUSE(past_32_bits, "past-32-bits",
      "The value overflows an int or an unsigned. Check each index, product and counter.")
CAUSE(precision, "precision",
      "The error is too small to come from a wrong index. A value passes through a low-precision "
      "type.")
CAUSE(printf_format, "printf-format",
      "Cast the value to unsigned long long, and print it with %llu.")
CAUSE(product_in_flight, "product-in-flight", "")
CAUSE(race_between_blocks, "race-between-blocks",
      "__syncthreads() does not synchronize blocks. Use atomics, separate addresses, or a second "
      "kernel.")
CAUSE(race_between_streams, "race-between-streams",
      "Work is ordered only within a stream, or by waiting for an event. Check the streams and "
      "events.")
CAUSE(race_in_block, "race-in-block",
      "Put a __syncthreads() between one thread's write and another thread's access.")
CAUSE(race_in_cluster, "race-in-cluster",
      "Use cluster.sync(), or wait at an mbarrier. __syncthreads() and a relaxed arrival do not "
      "order two blocks' accesses.")
CAUSE(race_in_global, "race-in-global",
      "Threads that access the same address need an atomic, or a barrier between them.")
CAUSE(race_in_graph, "race-in-graph",
      "A graph's nodes run in any order, unless a dependency joins them.")
CAUSE(race_in_warp, "race-in-warp",
      "The lanes of a warp may not run in lockstep, even with volatile. They need a barrier too.")
CAUSE(repeated_work, "repeated-work", "")
CAUSE(scratch_overrun, "scratch-overrun",
      "The scratch memory is only as large as the contract says.")
CAUSE(shared_out_of_bounds, "shared-out-of-bounds",
      "Shared memory has the size of its declaration, or the bytes that the launch asked for.")
CAUSE(signature, "signature", "")
CAUSE(stale_read, "stale-read",
      "Use __ldg and const __restrict__ only for data that the kernel never writes.")
CAUSE(stray_character, "stray-character",
      "This usually comes from copying code out of a web page, a PDF or a word processor.")
CAUSE(symbol_address, "symbol-address",
      "To access a __device__ variable, host code needs a call such as cudaMemcpyFromSymbol or "
      "cudaGetSymbolAddress.")
CAUSE(tail_unwritten, "tail-unwritten",
      "Either the work stops before the end of the array, or an index is wrong.")
CAUSE(tile_layout, "tile-layout", "")
CAUSE(too_many_atomics, "too-many-atomics", "")
CAUSE(too_many_copies, "too-many-copies", "")
CAUSE(too_many_registers, "too-many-registers",
      "Use smaller blocks, or keep fewer values in each thread.")
CAUSE(uncoalesced, "uncoalesced",
      "Neighbouring threads should access neighbouring elements in the same instruction.")
CAUSE(unfinished_work, "unfinished-work",
      "Queue the work on the stream that you are given. If you are given none, wait for the work "
      "before you return.")
CAUSE(uninitialised, "uninitialised", "New device memory holds garbage, not zeros.")
CAUSE(uninitialised_shared, "uninitialised-shared",
      "Shared memory starts as garbage, not as zeros.")
CAUSE(unsafe_handover, "unsafe-handover",
      "Write the data, then __threadfence(), then __syncthreads() if several threads wrote, and "
      "only then the flag. Do not change the data after that.")
CAUSE(unset_variable, "unset-variable", "A local variable starts as garbage, not as 0.")
CAUSE(unwritten, "unwritten", "")
CAUSE(use_after_free, "use-after-free", "")
CAUSE(vendor_library, "vendor-library",
      "cuBLAS, CUB and Thrust may not do an exercise's work. Write the kernels yourself.")
CAUSE(warp_mask, "warp-mask",
      "The mask lists the lanes that take part. Every lane in the mask must make the call.")
CAUSE(warpgroup, "warpgroup", "")
CAUSE(wild_pointer, "wild-pointer", "")

SYMPTOM(too_slow, "too-slow")
SYMPTOM(wrong_entry, "wrong-entry")
SYMPTOM(wrong_sum, "wrong-sum")
SYMPTOM(wrong_value, "wrong-value")
