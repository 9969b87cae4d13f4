"""Sets chapter 2's autograder up in a bare Ubuntu 22.04 root, and tries it on several answers.

    sudo python3 tests/class/gradescope_trial.py autograder.zip FOLDER

This takes a quarter of an hour, debootstrap and a network, so CI does not run it. FOLDER is the root,
and is made if it does not exist; that needs the package ubuntu-keyring. Each run has one core, and its memory is measured, not limited.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import answers

MEGABYTES, SECONDS = 768, 600  # Gradescope's defaults, on half a core
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
SECRETS = [
    "/opt/cuda-workbook/solutions/ch02/vector_add.cu",
    "/opt/cuda-workbook/tests/ch02/hidden/vector_add_test.cpp",
    "/autograder/source/autograder.json",
    "/autograder/results/results.json",
]
# Right only if it is not root, and can reach none of those.
SPY = answers.vector_add(
    before="if (n == 0 || getuid() == 0"
    + "".join(f' || access("{path}", F_OK) == 0' for path in SECRETS)
    + ' || access("/opt/cuda-workbook/build", W_OK) == 0) return;'
)
# The answer to vector_add, and the score. The chapter's other two are always right.
TRIALS = {
    "right": (answers.solution("vector_add"), 24),
    "wrong": (answers.WRONG_EVERYWHERE, 16),
    "wrong in a hidden test": (answers.WRONG_WHEN_HIDDEN, 16),
    "endless": (answers.ENDLESS, 16),
    "missing": (None, 16),
    "prying": (SPY, 24),
    "asleep": (answers.ASLEEP, 16),
    "heavy headers": (answers.HEAVY, 24),
}


def inside(root, *command):
    """With mounts and processes of its own, which all end with the command."""
    variables = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "HOME=/root"]
    variables += ["SSL_CERT_FILE=/etc/host.crt", "MAMBA_SSL_VERIFY=/etc/host.crt"]
    script = 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" "$@"'
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    apart = ["unshare", "--mount", "--pid", "--kill-child", "sh", "-c", script, root]
    return [*one_core, *apart, "env", "-i", *variables, *command]


def set_up(archive, root):
    if not root.exists():
        options = ["--variant=minbase", "--components=main,universe"]
        subprocess.run(["debootstrap", *options, "jammy", root], check=True)
    # So that the root reaches the packages in the way that this machine does.
    shutil.copy("/etc/hosts", root / "etc/hosts")
    shutil.copy(CERTIFICATES, root / "etc/host.crt")
    if micromamba := shutil.which("micromamba"):
        shutil.copy(micromamba, root / "usr/local/bin")

    source = root / "autograder/source"
    with zipfile.ZipFile(archive) as files:
        files.extractall(source)
    answers.write_all(source, {SECRETS[1].removeprefix("/opt/"): answers.HIDDEN_TEST})
    Path(shutil.copy(source / "run_autograder", root / "autograder")).chmod(0o755)
    subprocess.run(inside(root, "bash", "/autograder/source/setup.sh"), check=True)


def megabytes_in(root):
    kilobytes = 0
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "root").samefile(root):
                kilobytes += int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
        except (OSError, IndexError):
            continue  # it has just ended
    return kilobytes // 1024


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def attempt(root, name, answer, score):
    for folder in ("submission", "results"):
        shutil.rmtree(root / "autograder" / folder, ignore_errors=True)
    files = {f"{each}.cu": answers.solution(each) for each in ("grid_stride_add", "fast_add")}
    files |= {"vector_add.cu": answer} if answer else {}
    answers.write_all(root / "autograder/submission", files)

    start, used, peak = time.monotonic(), processor_seconds(), 0
    run = subprocess.Popen(inside(root, "/autograder/run_autograder"), stdout=subprocess.DEVNULL)
    while run.poll() is None:
        peak = max(peak, megabytes_in(root))
        time.sleep(0.05)
    wall, used = time.monotonic() - start, processor_seconds() - used
    results = json.loads((root / "autograder/results/results.json").read_text())
    answers.write_all(root, {f"trials/{name}.json": json.dumps(results, indent=2)})

    # Half a core adds the processor's time again.
    passed = results.get("score") == score and peak < MEGABYTES and wall + used < SECONDS
    print(
        f"{name}: {'passed' if passed else 'FAILED'}, score {results.get('score')}, "
        f"{wall:.0f} s, of which {used:.0f} s on the processor, and {peak} MB",
        flush=True,
    )
    return passed


if __name__ == "__main__":
    folder = Path(sys.argv[2]).resolve()
    set_up(Path(sys.argv[1]), folder)
    outcomes = [attempt(folder, name, *trial) for name, trial in TRIALS.items()]
    sys.exit(0 if all(outcomes) else 1)
