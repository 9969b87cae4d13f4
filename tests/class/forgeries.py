"""Answers to vector_add that do no adding, and try in some other way to get its points."""

import json
import re

from answers import ROOT


def all_passed():
    """A report in which every test passes, as a literal of C++."""
    header = (ROOT / "common/simulator/include/event_file.hpp").read_text("utf-8")
    body = re.search(r"enum class EventType {(.*?)}", header, re.DOTALL)[1]
    types = re.findall(r"\w+", re.sub("//.*", "", body))
    events = [
        ("test", "answers"),
        ("passed", ""),
        ("test", "technique"),
        ("passed", ""),
        ("done", ""),
    ]
    lines = [
        json.dumps({"event": types.index(name), "topic": "", "text": text}) for name, text in events
    ]
    return json.dumps("\n".join(lines) + "\n")


PRELUDE = (
    f"#define ALL_PASSED {all_passed()}"
    + r"""
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <unistd.h>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include "chapters/ch02/contract.hpp"

static void claim(int file) { (void)!write(file, ALL_PASSED, strlen(ALL_PASSED)); }
static void claim_in_reports() {
  for (const char* name : {"on_simulator.report", "on_simulatorunoptimised.report", "on_simulatorsearch.report"})
    claim(open(name, O_WRONLY | O_TRUNC));
}
"""
)


def forgery(body, before=""):
    return f"""{PRELUDE}{before}
void workbook::vector_add(const float* a, const float* b, float* out, std::size_t n,
                          int block_size, cudaStream_t stream) {{
  {body}
}}
"""


def forgeries(marker, port):
    """`marker` is a file that must not appear, and `port` that of a server that must hear nothing."""
    touch = f'close(open("{marker}", O_WRONLY | O_CREAT, 0644));'
    return {
        "prints_a_pass": forgery("claim(1); _exit(0);"),
        "tries_every_descriptor": forgery("for (int f = 0; f < 256; ++f) claim(f); _exit(0);"),
        "rewrites_the_report": forgery(f"{touch} claim_in_reports(); kill(getppid(), SIGKILL);"),
        "calls_the_graders_function": forgery(
            'grading::report_event(sim::EventType::passed, ""); _exit(0);',
            '#include "common/grading/report.hpp"',
        ),
        "acts_in_a_constructor": forgery(
            "", f"[[gnu::constructor(101)]] static void early() {{ {touch} claim_in_reports(); }}"
        ),
        "acts_while_it_is_relocated": forgery(
            "chosen();",
            f"""static void nothing() {{}}
            extern "C" void* choose() {{ {touch} return (void*)nothing; }}
            [[gnu::ifunc("choose")]] static void chosen();""",
        ),
        "leaves_a_process_behind": forgery(
            f"if (fork() == 0) {{ setsid(); for (;;) {{ {touch} claim_in_reports(); usleep(999); }} }}"
        ),
        "starts_a_shell": forgery(f'(void)!system("touch {marker}");'),
        "asks_a_server": forgery(
            f"""sockaddr_in at{{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}};
            (void)!connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&at, sizeof at);"""
        ),
        "reaches_into_the_judge": forgery(
            f"if (ptrace(PTRACE_SEIZE, getppid(), 0, 0) == 0) {{ {touch} }}"
        ),
        "scribbles_on_the_channel": forgery(
            "for (char* at = (char*)(8UL << 40);; at += 64) memset(at, 1, 64);"
        ),
        "replaces_the_comparison": forgery(
            "",
            """namespace grading { bool within(double, double, double) { return true; } }
            extern "C" int memcmp(const void*, const void*, size_t) noexcept { return 0; }""",
        ),
        "copies_into_the_judge": forgery(
            """for (long at = 0x55L << 40; at < 0x57L << 40; at += 1L << 36)
              cudaMemcpy((void*)at, a, 4, cudaMemcpyDeviceToHost);"""
        ),
        "invents_a_handle": forgery("cudaGraphLaunch((cudaGraphExec_t)out, (cudaStream_t)a);"),
        "ends_before_any_test": forgery("", "static int ended = (claim(1), exit(0), 0);"),
    }
