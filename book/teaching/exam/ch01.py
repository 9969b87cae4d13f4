"""Launches, copies, streams, events and graphs."""

from random import Random

from exam.model import (
    Hazard,
    Number,
    Program,
    Question,
    Value,
    Written,
    about,
    one_of,
    question,
)


@question("The size of a copy")
def byte_count(draw: Random) -> Question:
    kind, size = draw.choice([("int", 4), ("float", 4), ("double", 8)])
    start, copied = draw.randint(3, 20), draw.randint(5, 30)
    n = copied * size
    return Question(
        f"""`device` is an array of 400 `{kind}` values in device memory, which are all 0. `host` is
        an array of {n} `{kind}` values, which are all 1. After this call, what is the largest `i`
        for which `device[i]` is 1?""",
        Number(start + copied - 1),
        f"The size is in bytes, so {n} / {size} = {copied} elements are copied, from index {start}.",
        Program(
            "",
            f"cudaMemcpy(device + {start}, host, {n}, cudaMemcpyHostToDevice);",
            f"Array<{kind}> device(400), host({n}, 1);",
            Value("device.last_nonzero()"),
        ),
    )


@question("Replaying a graph")
def graph_arguments(draw: Random) -> Question:
    start, step, later = draw.randint(1, 6), draw.randint(2, 5), draw.randint(6, 9)
    replays = draw.randint(2, 4)
    values = [start]
    for _ in range(replays):
        values.append(2 * values[-1] + step)
    return Question(
        f"`x` points to device memory that holds {start}. What does it hold when all this has run?",
        Number(values[-1]),
        f"""The capture runs nothing, and records `step` as {step}. So `*x` goes through
        {", ".join(map(str, values))}.""",
        Program(
            "__global__ void update(int* x, int step) { *x = 2 * *x + step; }",
            f"""
            int step = {step};
            cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
            update<<<1, 1, 0, stream>>>(x, step);
            cudaStreamEndCapture(stream, &graph);
            step = {later};
            cudaGraphInstantiate(&program, graph);
            for (int i = 0; i < {replays}; ++i) cudaGraphLaunch(program, stream);""",
            f"Array<int> x{{{start}}}; Stream stream; cudaGraph_t graph; cudaGraphExec_t program;",
            Value("x[0]"),
        ),
    )


@question("Order between two streams")
def stream_order(draw: Random) -> Question:
    value, writes_first = draw.randint(2, 9), draw.random() < 0.6
    write, read = f"set<<<1, 1, 0, @>>>(x, {value});", "copy<<<1, 1, 0, @>>>(x, y);"
    first, second = (write, read) if writes_first else (read, write)
    first, second = first.replace("@", "a"), second.replace("@", "b")
    record, wait = "cudaEventRecord(event, a);", "cudaStreamWaitEvent(b, event);"
    lines, is_ordered, reason = draw.choice(
        [
            ([first, record, wait, second], True, "`b` waits for an event behind the first kernel"),
            ([first, "cudaStreamSynchronize(a);", second], True, "the host waits for `a` first"),
            ([record, first, wait, second], False, "the event is ahead of the first kernel"),
            ([first, record, second, wait], False, "the wait is behind the second kernel"),
            ([first, "cudaStreamSynchronize(b);", second], False, "the host waits only for `b`"),
        ]
    )
    result = value if writes_first else 1
    options = {
        value: f"It is always {value}.",
        1: "It is always 1.",
        0: "It is always 0.",
        None: "It depends on timing, because the kernels race.",
    }
    return Question(
        """`a` and `b` are non-blocking streams. In device memory, `*x` is 1 and `*y` is 0. What is
        `*y` once the device has finished?""",
        one_of(options, result if is_ordered else None),
        f"The kernels {'are' if is_ordered else 'are not'} ordered, because {reason}.",
        Program(
            """
            __global__ void set(int* x, int value) { *x = value; }
            __global__ void copy(const int* x, int* y) { *y = *x; }""",
            "\n".join(lines),
            "Array<int> x{1}, y{0}; Stream a, b; Event event;",
            Value("y[0]", result) if is_ordered else Hazard("race-between-streams"),
        ),
    )


@question("A timeline of two streams")
def timeline(draw: Random) -> Question:
    p, q, r, s = draw.sample(range(2, 14), 4)
    return Question(
        """`work(t)` is a kernel that runs for `t` ms. `a` and `b` are non-blocking streams, and the
        GPU has room for two such kernels at once. The calls themselves take no time. After how many
        ms has all the work finished?""",
        Number(max(p + q, max(p, r) + s)),
        f"""Stream `a` ends at {p} + {q}. The last kernel starts when both the event and the kernel
        before it are done, at {max(p, r)}, and ends at {max(p, r) + s}. Take the later end.""",
        f"""
        work<<<1, 1, 0, a>>>({p});
        cudaEventRecord(event, a);
        work<<<1, 1, 0, a>>>({q});
        work<<<1, 1, 0, b>>>({r});
        cudaStreamWaitEvent(b, event);
        work<<<1, 1, 0, b>>>({s});""",
    )


@question("What a host clock measures")
def host_clock(draw: Random) -> Question:
    count, launch = draw.choice([20, 40, 50]), draw.randint(3, 6)
    kernel, own = draw.choice([30, 50, 80]), draw.choice([500, 1500, 2500, 3500])
    host, device = count * launch + own, launch + count * kernel
    return Question(
        f"""A launch takes the host {launch} µs, and its kernel can start when the call returns. The
        kernel runs for {kernel} µs. A program reads a host clock, launches the kernel {count} times
        on one stream, does {own} µs of its own work on the CPU, synchronizes, and reads the clock
        again. How many µs have passed?""",
        about(max(host, device)),
        f"""The host and the GPU work at the same time. The host reaches the wait at {count} ×
        {launch} + {own} = {host} µs. The GPU finishes at {launch} + {count} × {kernel} = {device} µs.
        The clock shows the later of the two.""",
    )


@question("Many small copies")
def small_copies(draw: Random) -> Question:
    fixed, rate = draw.choice([5, 8, 10]), draw.choice([10, 20, 25])
    count, size = draw.choice([100, 200, 500]), draw.choice([10, 20, 50])
    moving = count * size / rate
    return Question(
        f"""A copy has a fixed cost of {fixed} µs, and then moves {rate} GB/s. A program copies
        {count} arrays of {size},000 bytes, one after another. How many times as fast is one copy of
        all the same bytes?""",
        about((count * fixed + moving) / (fixed + moving)),
        f"""The bytes take {moving:g} µs either way. So the times are {count * fixed + moving:g} µs
        and {fixed + moving:g} µs.""",
    )


@question("When the GPU is worth the copies")
def break_even(draw: Random) -> Question:
    copy, cpu, gpu = draw.choice([400, 700, 900]), draw.choice([35, 60, 85]), draw.randint(2, 5)
    return Question(
        f"""One round of a calculation takes {cpu} µs on the CPU, and {gpu} µs on the GPU. Copying the
        data takes {copy} µs each way. The input and the result must be in host memory. In a program
        that makes no needless copy, what is the smallest number of rounds for which the GPU takes
        less time than the CPU?""",
        Number(2 * copy // (cpu - gpu) + 1),
        f"""The data cross once each way, which costs {2 * copy} µs. Each round saves {cpu - gpu} µs.
        The savings must be larger than the cost.""",
    )


@question("A wrong measurement", points=4)
def wrong_timing(draw: Random) -> Question:
    count = draw.choice([20, 50, 100])
    return Question(
        """These are the first launches of a program. Its author wants the steady time of one `work`
        kernel, in microseconds. `stream` is non-blocking. Name four separate mistakes, and say how
        to fix each one.""",
        Written(),
        f"""One point each.

        - There is no warm-up. Launch once before the start event.
        - The events are on the default stream, and the work is not. Record them on `stream`.
        - Nothing waits for `stop`. Call `cudaEventSynchronize(stop)` before reading the time.
        - The result is in milliseconds. It should be `elapsed * 1000 / {count}`.""",
        f"""
        cudaEventRecord(start);
        for (int i = 0; i < {count}; ++i) work<<<64, 256, 0, stream>>>(data);
        cudaEventRecord(stop);
        float elapsed = 0;
        cudaEventElapsedTime(&elapsed, start, stop);
        printf("%f microseconds", elapsed / {count});""",
    )
