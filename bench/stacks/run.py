#!/usr/bin/env python3
"""usage: run.py BUILD [PART...]

Measures soft stacks beside their stock peers, on the simulator. A cost is the
difference between two runs that repeat the work a different number of times.
The parts are frames, kernels, workloads, slots, amd, gcc_amd, growth,
compile_time and link_time. The instructions and sectors of whole kernels are
also drawn, in BUILD/performance.svg.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import chart

HERE = Path(__file__).resolve().parent
GCC = "gcc -O2 -fopenmp -foffload=nvptx-none"
FORTRAN = "gfortran -O2 -cpp -fopenmp -foffload=nvptx-none"
CLANG = "clang -O2 -fopenmp --offload-arch=sm_80"
AMD = "clang -O2 -fopenmp --offload-arch=gfx90a"
CUDA = "newest-clang++ -O2 --offload-arch=sm_80"
TO_PTX = "clang -O2 --target=nvptx64-nvidia-cuda -march=sm_80 -nogpulib -S"
REPEATS = 64

Counters = dict[str, float]


def source_path(name: str) -> str:
    return shlex.quote(str(HERE / name))


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.tool = str(build / "bin" / "warpstack")
        os.environ["PATH"] = f"{build}/compilers:{os.environ['PATH']}"
        self.folder = folder
        self.arch = "sm_80"
        self.ratios: dict[str, float] = {}
        self.output = ""
        self.peak_mib = 0

    def call(self, words: str) -> tuple[str, float]:
        """Returns what the command said, and its CPU seconds."""
        output, errors = self.folder / "stdout", self.folder / "stderr"
        with output.open("w") as stdout, errors.open("w") as stderr:
            child = subprocess.Popen([self.tool, *shlex.split(words)],
                                     cwd=self.folder, stdout=stdout,
                                     stderr=stderr)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode:
            sys.exit(f"warpstack {words}\n{errors.read_text()}")
        self.output = output.read_text()
        self.peak_mib = usage.ru_maxrss // 1024
        return errors.read_text(), usage.ru_utime + usage.ru_stime

    def build(self, name: str, compiler: str, source: str) -> list[str]:
        """Builds NAME and stock-NAME, and returns what each build said."""
        rest = f"{compiler} {source_path(source)} -o"
        return [self.call(f"cc {rest} {name}")[0],
                self.call(f"cc --no-plugin {rest} stock-{name} -DSTOCK")[0]]

    def run(self, command: str, options: str = "") -> Counters:
        self.call(
            f"run --sim={self.arch} --stats s.json {options} -- ./{command}")
        counters: Counters = json.loads((self.folder / "s.json").read_text())
        counters["written_instructions"] = counters["warp_instructions"]
        # PTX does not show the saves and restores that ptxas adds to calls.
        counters["warp_instructions"] += counters["call_save_instructions"]
        counters["memory_sectors"] += counters["call_save_sectors"]
        return counters

    def cost(self, command: str, repeats: int = REPEATS) -> Counters:
        few, many = (self.run(f"{command} {n * repeats}") for n in (1, 2))
        return {name: (many[name] - few[name]) / repeats for name in few}

    def added(self, program: str, workload: str,
              baseline: str = "baseline",
              counter: str = "written_instructions") -> float:
        """Instructions a call, beyond the same call with no frame."""
        costs = [self.cost(f"{program} {name}")[counter]
                 for name in (workload, baseline)]
        return costs[0] - costs[1]


def row(name: str, ours: float, peer: float) -> None:
    ratio = f"{ours / peer:.2f}" if peer else ""
    print(f"| {name} | {ours:,.6g} | {peer:,.6g} | {ratio} |", flush=True)


def frames(bench: Bench) -> None:
    bench.build("gcc", GCC, "openmp.c")
    bench.build("clang", CLANG, "openmp.c")
    apart = f"cc {CLANG} -fno-offload-lto {source_path('openmp.c')}"
    bench.call(f"{apart} -DCALLEES_ONLY -c -o callees.o")
    bench.call(f"{apart} -DCALLERS_ONLY callees.o -o apart")

    unchecked = bench.added("stock-gcc", "frames")
    for name, program in (("Clang", "clang"), ("Clang across units", "apart"),
                          ("GCC", "gcc")):
        row(f"Instructions for a frame, {name}",
            bench.added(program, "frames"), unchecked)
    # GCC's PTX is never a cubin here, so its saves are not known.
    saves = bench.added("clang", "frames", counter="call_save_instructions")
    print(f"| Saves and restores that ptxas adds to it, Clang | {saves:g} |||")
    programs = "clang", "stock-clang"
    row("Instructions for a team-shared local",
        *(bench.added(name, "shared-locals", "team-baseline")
          for name in programs))
    row("Device mallocs for it",
        *(bench.cost(f"{name} shared-locals")["device_mallocs"]
          for name in programs))
    for name in "gcc", "clang":
        row(f"Driver calls in a warm launch, {name}",
            *(bench.cost(f"{program} launches")["driver_calls"]
              for program in (name, f"stock-{name}")))


def resources(log: str, kernel: str) -> Counters:
    report = log[log.index(f"Compiling entry function '{kernel}'"):]
    used = report[:report.index("\n", report.index("Used "))]
    return {what: int(found[1]) if (found := re.search(pattern, used)) else 0
            for what, pattern in (("Registers", r"(\d+) registers"),
                                  ("Shared bytes", r"(\d+) bytes smem"),
                                  ("Spilled bytes", r"(\d+) bytes spill st"))}


def traffic(bench: Bench, program: str, workload: str, label: str) -> None:
    costs = [bench.cost(f"{name} {workload}", 4)
             for name in (program, f"stock-{program}")]
    for what, counter in (("Instructions", "warp_instructions"),
                          ("Sectors", "memory_sectors")):
        ours, peer = (cost[counter] for cost in costs)
        row(f"{what}, {label}", ours, peer)
        bench.ratios[f"{what}, {label}"] = ours / peer


def kernels(bench: Bench) -> None:
    logs = bench.build("cuda", f"{CUDA} -Xcuda-ptxas -v", "cuda.cu")
    for kernel in "arrays", "walk":
        traffic(bench, "cuda", kernel, kernel)
        ours, peer = (resources(log, kernel) for log in logs)
        for what in ours:
            row(f"{what}, {kernel}", ours[what], peer[what])

    # The driver reserves the hardware stack for all 108 x 2,048 threads.
    peak = bench.run("cuda arrays 1", "--stack-size 64K")["stack_bytes_peak"]
    row("MiB for 128 threads at 64 KiB", peak / 2**20, 108 * 2048 / 16)


def workloads(bench: Bench) -> None:
    for name, compiler, source, label in (
            ("rays", CUDA, "rays.cu", "ray tracer"),
            ("columns", FORTRAN, "columns.f90", "Fortran columns")):
        bench.build(name, compiler, source)
        results = set()
        for program in name, f"stock-{name}":
            bench.run(f"{program} 4")
            results.add(bench.output.split()[0])
        if len(results) != 1:
            sys.exit(f"The two versions of {source} differ: {results}")
        traffic(bench, name, "", label)


def slots(bench: Bench) -> None:
    bench.build("cuda", CUDA, "cuda.cu")
    # The first is libomptarget's default. The program launches twice.
    for blocks in 3200, 20000:
        fences = bench.run(f"cuda arrays 0 {blocks}")["device_fences"]
        print(f"| Fences a block, of {blocks:,} | {fences / blocks / 2:g} |||")


def amd(bench: Bench) -> None:
    bench.arch = "gfx90a"
    bench.build("amd", f"{AMD} -DWALK", "openmp.c")
    row("Instructions for a call with a frame and without, gfx90a",
        *(bench.cost(f"amd {name}")["warp_instructions"]
          for name in ("frames", "baseline")))
    row("Instructions for a team-shared local, gfx90a",
        *(bench.added(name, "shared-locals", "team-baseline")
          for name in ("amd", "stock-amd")))
    traffic(bench, "amd", "walk", "walk, gfx90a")


def choose_amd_gcc(bench: Bench) -> str:
    """Returns the command, and sets the processor that it is for."""
    command = "amd-gcc -O2 -fopenmp -foffload=amdgcn-amdhsa -foffload-options="
    has_gfx90a = not subprocess.run(
        [bench.tool, "flags", *f"{command}-march=gfx90a".split()],
        capture_output=True).returncode
    bench.arch = "gfx90a" if has_gfx90a else "gfx906"
    return f"{command}-march={bench.arch}"


def gcc_amd(bench: Bench) -> None:
    rest = f"{choose_amd_gcc(bench)} {source_path('openmp.c')} -o"
    bench.call(f"cc {rest} gcn")
    bench.call(f"cc --no-plugin {rest} stock-gcn")
    row(f"Instructions for a call with a frame, GCC, {bench.arch}",
        *(bench.cost(f"{name} frames")["warp_instructions"]
          for name in ("gcn", "stock-gcn")))


def growth(bench: Bench) -> None:
    # Enough to hide the wait for the host, as the pool gets its first memory.
    trips = 400_000
    amd_gcc = choose_amd_gcc(bench)
    for name, command, bench.arch, threads in (
            ("GCC", amd_gcc, bench.arch, 40), ("GCC", GCC, "sm_80", 64),
            ("Clang", AMD, "gfx90a", 2048), ("Clang", CLANG, "sm_80", 2048)):
        bench.call(f"cc {command} {source_path('growth.c')} -o growth")
        row(f"Instructions for a call across an edge, {name}, {bench.arch}",
            *(round(bench.cost(f"growth {place}", trips)["warp_instructions"])
              for place in ("edge", "inside")))
        # The peer is 6 MiB for each thread that the card can hold.
        row(f"MiB where 8 threads use 6 MiB, {name}, {bench.arch}",
            round(bench.run("growth skewed 1")["stack_bytes_peak"] / 2**20),
            108 * threads * 6)


def compile_time(bench: Bench) -> None:
    kernel = """
    static __attribute__((noinline)) int f{0}(const int *in, int n) {{
      int window[400];
      for (int i = 0; i < n; i++) window[i] = in[i] * {0} + in[n - i];
      return window[in[0]];
    }}
    __attribute__((nvptx_kernel)) void k{0}(int *out, int n) {{
      for (int i = 0; i < n; i++) out[i] = out[i + {0}] ^ {1};
    }}"""
    for count in 20, 200:
        (bench.folder / "many.c").write_text("".join(
            kernel.format(i, f"f{i}(out, n)" if i % 10 == 0 else "i")
            for i in range(count)))
        # In turns, so that a slow spell of the machine meets both sides.
        turns = [[bench.call(f"cc {plugin} {TO_PTX} many.c")[1]
                  for plugin in ("", "--no-plugin")] for _ in range(9)]
        row(f"CPU ms to compile {count} kernels",
            *(round(1000 * min(side)) for side in zip(*turns)))


def link_time(bench: Bench) -> None:
    kernel = """
    void k{0}(int *a, int n) {{
    #pragma omp target map(a[:n])
      {{ volatile int frame[400]; frame[n] = {0}; a[0] = frame[a[1]]; }}
    }}"""
    plugins = "", "--no-plugin"
    for count in 250, 1000:
        (bench.folder / "many.c").write_text("int main(void) {}" + "".join(
            kernel.format(i) for i in range(count)))
        for plugin in plugins:
            bench.call(f"cc {plugin} {CLANG} -c many.c -o many{plugin}.o")
        turns = [[(bench.call(f"cc {plugin} {CLANG} many{plugin}.o")[1],
                   bench.peak_mib) for plugin in plugins] for _ in range(5)]
        ours, peer = (min(side) for side in zip(*turns))
        row(f"CPU seconds to link {count:,} kernels",
            round(ours[0], 2), round(peer[0], 2))
        row("MiB for that", ours[1], peer[1])


def main() -> None:
    parts = {part.__name__: part
             for part in (frames, kernels, workloads, slots, amd, gcc_amd,
                          growth, compile_time, link_time)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= parts.keys():
        sys.exit(__doc__)
    print("| Figure | warpstack | Peer | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder))
        for name in sys.argv[2:] or parts:
            bench.arch = "sm_80"
            parts[name](bench)
    if bench.ratios:
        Path(sys.argv[1], "performance.svg").write_text(
            chart.draw(bench.ratios))


if __name__ == "__main__":
    main()
