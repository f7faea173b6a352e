"""usage: torture.py [--every N] --sim ARCH FOLDER -- COMPILER FLAGS...

Runs the tests in FOLDER, which is GCC's gcc.c-torture/execute, with
--main-on-device on the simulator. Debian's gcc-N-source has them. Tests that
do not pass on the host with the same compiler are left out. The exit status is
1 if any test builds for the device and then fails.
"""
import argparse
import collections
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
import tempfile

# The suite is of old C, which newer compilers refuse by default.
FLAGS = ["-w", "-std=gnu11", "-O2", "-Wno-implicit-int", "-Wno-int-conversion",
         "-Wno-implicit-function-declaration", "-Wno-return-mismatch",
         "-Wno-incompatible-pointer-types"]
DIRECTIVE = re.compile(r'dg-(?:additional-)?options "([^"]*)" *}')


def run(command: list[str], seconds: int) -> str:
    """Gives "" for success, and otherwise the line that best says why not."""
    try:
        ran = subprocess.run(command, timeout=seconds, errors="replace",
                             stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT)
    except subprocess.TimeoutExpired:
        return "it ran out of time"
    lines = ran.stdout.splitlines()
    named = [line for line in lines if re.search("error|ERROR|sorry", line)]
    return (named + lines + ["it failed"])[0] if ran.returncode else ""


def judge(test: pathlib.Path, options: argparse.Namespace) -> tuple[str, str]:
    own = " ".join(DIRECTIVE.findall(test.read_text(errors="replace")))
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/program"
        rest = [*FLAGS, *own.split(), str(test), "-lm", "-o", program]
        if run([options.command[0], *rest], 60) or run([program], 10):
            return "left out", ""
        if why := run(["warpstack", "cc", "--main-on-device",
                       *options.command, "-fopenmp", *rest], 120):
            return "refused", why
        if why := run(["warpstack", "run", f"--sim={options.sim}", "--fs",
                       "memory", "--", program], options.seconds):
            return "failed", why
    return "passed", ""


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--sim", required=True)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    tests = sorted(options.folder.glob("*.c"))[::options.every]
    if not tests:
        parser.error(f"{options.folder} has no tests")

    counts: collections.Counter[str] = collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for test, (verdict, why) in zip(
                tests, pool.map(lambda test: judge(test, options), tests)):
            counts[verdict] += 1
            if why:
                print(f"{verdict}: {test.name}: {why}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
