#!/usr/bin/env python3
"""usage: run.py BUILD

Measures the simulator's own speed, in CPU time, on code from the stock
compilers. A speed comes from the difference between a short and a long run.
"""
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parent / "workloads.c"
REPEATS = {"arithmetic": 6000, "memory": 600, "calls": 1500, "blocks": 100000}
TRIES = 3


class Pair(NamedTuple):
    compiler: str
    arch: str
    flags: str
    # Under GCC a thread is a whole warp, so the same work takes longer.
    divisor: int = 1


PAIRS = [Pair("clang", "sm_80", "--offload-arch=sm_80"),
         Pair("clang", "gfx90a", "--offload-arch=gfx90a"),
         Pair("gcc", "sm_80", "-foffload=nvptx-none", 50),
         Pair("gcc", "gfx906", "-foffload=amdgcn-amdhsa "
              "-foffload-options=-march=gfx906", 50)]


def cpu_seconds(command: list[str]) -> float:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)}\n{done.stderr}")
    return spent() - before


def measure(tool: str, pair: Pair, folder: Path) -> list[float]:
    """Returns the speed of each workload, and then the start-up time."""
    program, stats = folder / "workloads", folder / "stats.json"
    cpu_seconds([tool, "cc", "--no-plugin", pair.compiler, "-O2", "-fopenmp",
                 *pair.flags.split(), str(SOURCE), "-o", str(program)])

    def run(workload: str, repeats: int) -> tuple[float, int]:
        command = [tool, "run", f"--sim={pair.arch}", "--stats", str(stats),
                   "--", str(program), workload, str(repeats)]
        seconds = min(cpu_seconds(command) for _ in range(TRIES))
        return seconds, json.loads(stats.read_text())["warp_instructions"]

    figures = []
    for workload, repeats in REPEATS.items():
        start, few = run(workload, 1)
        seconds, many = run(workload, repeats // pair.divisor)
        figures.append((many - few) / (seconds - start) / 1e6)
    return [*figures, 1000 * start]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    os.environ["PATH"] = f"{build}/compilers:{os.environ['PATH']}"
    tool = str(build / "bin" / "warpstack")
    print("Million warp instructions a second:\n")
    print("| Code |", " | ".join(REPEATS), "| Start-up, ms |")
    print("|---" * (len(REPEATS) + 2) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for pair in PAIRS:
            figures = measure(tool, pair, Path(folder))
            print(f"| {pair.compiler}, {pair.arch} |",
                  " | ".join(f"{figure:.0f}" for figure in figures), "|",
                  flush=True)


if __name__ == "__main__":
    main()
