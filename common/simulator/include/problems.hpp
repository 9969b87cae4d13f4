// Everything that the checks can find: PROBLEM(name, severity, code, sentence). Define PROBLEM, and
// then include this file.
//
// In a sentence, {a} and {b} are the participants, and {0} to {2} are the numbers. See
// formats/wording.cpp for the other fields.

// Bounds.
PROBLEM(freed, fatal, use_after_free, "{a} {a_does} {element}, which has been freed")
PROBLEM(outside_buffer, hazard, out_of_bounds, "{a} {a_does} {element}, but {it} has {extent}")
PROBLEM(outside_shared, hazard, shared_out_of_bounds,
        "{a} {a_does} {element}, but {it} has {extent}")
PROBLEM(outside_local, hazard, array_index, "{a} {a_does} {element}, but {it} has {extent}")
PROBLEM(null_pointer, fatal, wild_pointer, "{a} {a_does} through a null pointer")
PROBLEM(wild_pointer, fatal, wild_pointer, "{a} {a_does} memory that is not on the device")
PROBLEM(host_pointer, fatal, host_pointer, "{a} {a_does} memory that is not on the device")
PROBLEM(device_pointer, fatal, device_pointer, "{a} {a_does} {element}, which is in device memory")
PROBLEM(constant_written, fatal, wild_pointer,
        "{a} {a_does} {element}, which is in constant memory")
PROBLEM(misaligned, fatal, misaligned,
        "{a} {a_does} {0} bytes at {element}, but its address is not a multiple of {0}")
PROBLEM(runs_after_free, fatal, use_after_free, "{a} runs after {buffer} is freed")

// Traps.
PROBLEM(trap, fatal, assertion, "{a} calls __trap()")
PROBLEM(grid_barrier, fatal, grid_barrier,
        "{a} waits for its whole grid, but the launch is not cooperative")
PROBLEM(assertion, fatal, assertion, "{a} fails the assertion {detail}")
PROBLEM(stack_overflow, fatal, crash, "{a} calls functions so deeply that its stack is full")
PROBLEM(past_stack_limit, fatal, crash,
        "{a} recurses so deeply that its stack of {detail} bytes is full. "
        "cudaDeviceSetLimit(cudaLimitStackSize, bytes) gives each thread more")
PROBLEM(bad_call, fatal, wild_pointer,
        "{a} calls a pointer that does not point to a device function")
PROBLEM(bad_free, fatal, foreign_free,
        "{a} frees memory that no kernel has allocated, or that is freed already")
PROBLEM(bad_texture, fatal, wild_pointer,
        "{a} uses a texture or surface object that has been destroyed or never created")
PROBLEM(outside_surface, fatal, out_of_bounds, "{a} accesses a position outside its surface")
PROBLEM(local_atomic, fatal, wild_pointer, "{a} makes an atomic update of its own local variable")

// Barriers and warp calls.
PROBLEM(barrier_skipped, hazard, divergent_barrier,
        "{a} waits at this barrier, but {b} skips it and reaches the end of the kernel")
PROBLEM(other_barrier, hazard, divergent_barrier,
        "{a} waits at this barrier, but {b} waits at another")
PROBLEM(absent_source, suspicion, absent_lane,
        "{a} takes a value from lane {0}, which is not taking part")
PROBLEM(not_in_own_mask, hazard, warp_mask, "{a} is lane {0}, which the mask {1:#x} leaves out")
PROBLEM(lane_never_comes, hazard, warp_mask,
        "{a} waits for lane {0}, which is in the mask {1:#x} but never makes this call")
PROBLEM(lane_goes_round, hazard, warp_mask,
        "{a} makes this call, but lane {0} skips it, though it is in the mask. That lane's next "
        "call is paired with this one")
PROBLEM(endless_loop, fatal, endless_loop,
        "{a} never finishes: it repeats a loop in which nothing changes")
PROBLEM(deadlock, fatal, deadlock, "the kernel never finishes: {everyone}")
PROBLEM(deadlock_on_full_card, fatal, deadlock,
        "the kernel never finishes: {everyone}. The card is full, so {blocks} cannot start")
PROBLEM(narrow_counter, fatal, past_32_bits,
        "{a} repeats this loop until a counter reaches {0}, but the counter has 32 bits")

// Initialisation.
PROBLEM(copy_in_flight, suspicion, copy_in_flight,
        "{a} {a_does} {element}, before the asynchronous copy to it has been waited for")
PROBLEM(unwritten_shared, suspicion, uninitialised_shared,
        "{a} {a_does} {element}, which no thread of that block has written")
PROBLEM(not_cleared, suspicion, not_cleared, "{a} {a_does} {element}, which still holds garbage")
PROBLEM(not_filled, suspicion, race_between_streams,
        "{a} {a_does} {element}, which is not filled yet")
PROBLEM(copy_overtaken, hazard, race_between_streams,
        "{a} {a_does} {element} before the {b} to it is done")
PROBLEM(unwritten, suspicion, uninitialised, "{a} {a_does} {element}, which nothing has written")
PROBLEM(unwritten_on_host, hazard, uninitialised,
        "{a} {a_does} {element}, which nothing has written")
PROBLEM(unwritten_copied, hazard, uninitialised, "{a} copies {element}, which nothing has written")
PROBLEM(partly_written_copied, remark, uninitialised,
        "{a} copies {element}, which nothing has written")
PROBLEM(split_element, suspicion, byte_count,
        "{a} is given {bytes} of {buffer}, where each element has {1}")
PROBLEM(unset_variable, suspicion, unset_variable, "{a} uses a local variable that was never set")
PROBLEM(not_finite, remark, not_finite,
        "{a} computes a NaN or an infinity here from finite numbers, and it reaches global memory")
PROBLEM(racing_read, suspicion, race_in_block, "{a} {a_does} {element} in a race")
PROBLEM(source_written, hazard, copy_in_flight,
        "{a} {a_does} {element}, which an asynchronous copy by {b} may still be reading")
PROBLEM(bad_format, hazard, printf_format,
        "{a} gives printf the conversion {detail}, but a GPU supports only the sizes h, l and ll")

// Fragments.
PROBLEM(part_of_warp, hazard, fragment_warp,
        "{a} uses a fragment, which needs all 32 lanes of its warp, but lane {0} has finished or "
        "does not exist")
PROBLEM(strides_differ, hazard, fragment_warp,
        "{a} and {b} give different leading dimensions for one fragment, but all the lanes of a "
        "warp must give the same")
PROBLEM(pointers_differ, hazard, fragment_warp,
        "{a} and {b} give different pointers for one fragment, but all the lanes of a warp must "
        "give the same")
PROBLEM(misaligned_stride, hazard, fragment_alignment,
        "{a} gives a fragment a leading dimension of {0}, which is {1} bytes, but it must be a "
        "multiple of {2} bytes")
PROBLEM(misaligned_fragment, hazard, fragment_alignment,
        "{a} gives a fragment a pointer that lies {0} bytes past a multiple of {1}, but it must be "
        "aligned to {1} bytes")
PROBLEM(underaligned_array, hazard, fragment_alignment,
        "{a} gives a fragment a pointer into {buffer}, whose alignment is only {0}, but a fragment "
        "needs {1} bytes. Declare the array with __align__({1})")

// Races.
PROBLEM(host_does_not_wait, hazard, missing_synchronisation,
        "{a} {a_does} {element} without waiting for {b}, which {b_does} it")
PROBLEM(race_in_graph, hazard, race_in_graph,
        "{race} in another branch of the graph; neither waits for the other")
PROBLEM(race_between_streams, hazard, race_between_streams,
        "{race} on another stream; neither waits for the other")
PROBLEM(missing_fence, hazard, missing_fence,
        "{race}, and the first thread has no fence of wide enough scope after it sees the other's "
        "flag or lock")
PROBLEM(block_atomic, hazard, race_between_blocks,
        "{race}, but a _block atomic is atomic only within its block. Use device scope")
PROBLEM(unsafe_handover, hazard, unsafe_handover, "{race}, and nothing orders the two accesses")
PROBLEM(race_between_blocks, hazard, race_between_blocks, "{race}, and blocks run in any order")
PROBLEM(race_in_global, hazard, race_in_global, "{race}, with no barrier in between")
PROBLEM(race_in_warp, hazard, race_in_warp, "{race}, with no barrier in between")
PROBLEM(race_in_block, hazard, race_in_block, "{race}, with no barrier in between")
PROBLEM(discarded_read, remark, discarded_read,
        "{race}, in no fixed order. That is a race, but the value that is read is thrown away")
PROBLEM(stale_read, hazard, stale_read,
        "{a} {a_does} {element} through the cache for read-only data, but {b} has written it in "
        "this launch")

// Work in the async proxy.
PROBLEM(load_in_flight, hazard, bulk_in_flight,
        "{a} {a_does} {element}, which a bulk copy by {b} may still be writing")
PROBLEM(store_in_flight, hazard, bulk_in_flight,
        "{a} {a_does} {element}, which a bulk copy by {b} may still be reading")
PROBLEM(product_in_flight, hazard, product_in_flight,
        "{a} {a_does} {element}, which a wgmma by {b} may still be reading")
PROBLEM(race_with_copy, hazard, bulk_in_flight, "{race}, with no barrier in between")
PROBLEM(race_with_product, hazard, product_in_flight, "{race}, with no barrier in between")
PROBLEM(copy_outlives_block, hazard, bulk_in_flight,
        "{a} starts a bulk copy here, but a block may end while the copy uses its shared memory")
PROBLEM(product_outlives_block, hazard, product_in_flight,
        "{a} starts a wgmma here, but its block may end before the product does")
PROBLEM(sums_in_flight, hazard, product_in_flight,
        "{a} uses a register that a wgmma may still be adding to. wgmma.commit_group must come "
        "first, and then a wgmma.wait_group whose count does not leave that group running")
PROBLEM(operand_in_flight, hazard, product_in_flight,
        "{a} changes a register that a wgmma may still be reading. wgmma.commit_group must come "
        "first, and then a wgmma.wait_group whose count does not leave that group running")
PROBLEM(missing_proxy_fence, hazard, missing_proxy_fence,
        "{race}, with no fence.proxy.async in between. That may work on a card, but PTX does not "
        "promise it")
PROBLEM(too_few_bytes_expected, hazard, barrier_bytes,
        "the mbarrier in {element} expects {0} bytes in this phase, but the copies by {a} bring "
        "{1}. The phase would end too early. Check the count in mbarrier.arrive.expect_tx")
PROBLEM(surplus_bytes, hazard, barrier_bytes,
        "{a} ends a phase of the mbarrier in {element}, which has counted {0} bytes more than that "
        "phase expects. Check the count in mbarrier.arrive.expect_tx")
PROBLEM(too_many_arrivals, hazard, barrier_bytes,
        "{a} arrives at the mbarrier in {element}, whose phase has had all its arrivals and still "
        "waits for {0} bytes. Check the count in mbarrier.init, how many threads arrive, and the "
        "parity of the wait before")

// Bulk copies.
PROBLEM(bulk_size, fatal, bulk_copy,
        "{a} starts a bulk copy of {0} bytes, which is not a multiple of 16")
PROBLEM(bad_tensor_map, fatal, bulk_copy,
        "{a} gives a copy something that cuTensorMapEncodeTiled has not filled in, or a map in the "
        "host's memory")
PROBLEM(misplaced_tensor_map, fatal, bulk_copy,
        "{a} gives a copy a tensor map that is in local or shared memory. Pass the map to the "
        "kernel as a const __grid_constant__ parameter, and take that parameter's address")
PROBLEM(wrong_rank, fatal, bulk_copy,
        "{a} gives a copy {0} coordinates, but its tensor map has {1} dimensions")
PROBLEM(misaligned_box, fatal, bulk_copy,
        "{a} copies a box that starts {0} bytes past a multiple of 16 in its row. The first "
        "coordinate must keep it aligned")
PROBLEM(negative_corner, fatal, bulk_copy,
        "{a} stores a box at a negative coordinate, which only a load may have")

// Tiles.
PROBLEM(misaligned_tile, fatal, tile_layout,
        "{a} gives a tensor copy a tile at {element}, which is {0} bytes past a multiple of 128. "
        "It must be aligned to 128 bytes, and to 1,024 for the 128-byte swizzle")
PROBLEM(tile_inside_pattern, remark, tile_layout,
        "{a} gives a tensor copy a swizzled tile at {element}, which is {0} bytes past a multiple "
        "of {1}. The swizzle follows the address, so the tile's pattern starts at another row")
PROBLEM(stored_inside_pattern, suspicion, tile_layout,
        "{a} stores a swizzled tile from {element}, which is {0} bytes past a multiple of {1}. The "
        "swizzle follows the address, so the tile's pattern starts at another row")
PROBLEM(operand_inside_pattern, remark, tile_layout,
        "{a} gives a wgmma a swizzled tile at {element}, which is {0} bytes past a multiple of "
        "{1}. The swizzle follows the address, so the tile's pattern starts at another row")
PROBLEM(other_swizzle, hazard, tile_layout,
        "{a} gives a wgmma a descriptor with {swizzle_0} for {element}, but the copy by {b} has "
        "written that tile with {swizzle_1}")

// Warpgroups, clusters and early launches.
PROBLEM(part_of_warpgroup, fatal, warpgroup,
        "{a} uses wgmma, which needs all 128 threads of its warpgroup, but the block has {0} "
        "threads")
PROBLEM(no_wgmma_fence, hazard, warpgroup,
        "{a} starts its first wgmma with no wgmma.fence before it")
PROBLEM(race_in_cluster, hazard, race_in_cluster, "{race}, with nothing to order the two")
PROBLEM(no_such_rank, fatal, cluster_lifetime,
        "{a} uses the shared memory of block {0} of its cluster, but the cluster has {1}")
PROBLEM(block_not_started, hazard, cluster_lifetime,
        "{a} {a_does} {element} in the block of rank {0}, which may not have started. A barrier of "
        "the cluster must come first")
PROBLEM(block_has_ended, hazard, cluster_lifetime,
        "{a} {a_does} {element} in the block of rank {0}, which may have ended by then. That block "
        "must wait for this access, as cluster.sync() at the end of the kernel does")
PROBLEM(early_access, hazard, early_launch,
        "{race}. This launch may start before that one ends, so cudaGridDependencySynchronize() "
        "must come first")
