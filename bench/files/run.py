"""Compares the memory store, the host store and gpu_fs_server.

Prints three tables in Markdown: memory and counts on the simulator, and
throughput with the device code compiled for the CPU.
"""
import argparse
import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

SIZES = [64, 4096, 65536, 1 << 20, 64 << 20]
COMPILERS = {
    "clang": ["clang", "--offload-arch=sm_80"],
    "gcc": ["gcc", "-foffload=nvptx-none"],
}


@contextlib.contextmanager
def server(build: Path, root: Path, socket: Path) -> Iterator[None]:
    with subprocess.Popen(
            [build / "bin/gpu_fs_server", "--root", root, "--socket", socket],
            stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.readline()
        try:
            yield
        finally:
            process.terminate()


def memory(build: Path, root: Path) -> None:
    warpstack = build / "bin/warpstack"
    program = root.parent / "one-line"
    statistics = root.parent / "statistics.json"
    print("| One `fprintf` adds | MiB | Hardware stack limit |\n|---|--:|--:|")
    for arch, compiler in (("sm_80", COMPILERS["clang"]),
                           ("sm_80", COMPILERS["gcc"]),
                           ("gfx90a", ["clang", "--offload-arch=gfx90a"])):
        peak = limit = 0
        for sign, flag in (1, "-UNOTHING"), (-1, "-DNOTHING"):
            subprocess.run(
                [warpstack, "cc", *compiler, flag, "-O2", "-fopenmp",
                 Path(__file__).with_name("one-line.c"), "-o", program],
                check=True)
            limit += sign * int(subprocess.check_output(
                [warpstack, "run", f"--sim={arch}", "--stats", statistics,
                 "--", program]))
            counters = json.loads(statistics.read_text())
            peak += sign * counters["device_bytes_peak"]
        print(f"| {compiler[0]}, {arch} | {peak / 2**20:.1f} | {limit} |")
    print(flush=True)


def count(build: Path, compiler: str, root: Path, socket: Path) -> None:
    warpstack = build / "bin/warpstack"
    program = root.parent / "transfer"
    statistics = root.parent / "statistics.json"
    subprocess.run(
        [warpstack, "cc", *COMPILERS[compiler], "-O2", "-fopenmp",
         Path(__file__).with_name("transfer.c"), "-o", program], check=True)
    stores = {
        "memory": ["--fs=memory", "--fs-size=130M", f"--fs-preload={root}"],
        "host": [f"--fs-root={root}"],
        "server": [f"--fs-socket={socket}"],
    }
    print("| Store | Bytes | Write: round trips | Instructions "
          "| Read: round trips | Instructions |\n|---|--:|--:|--:|--:|--:|")
    for store, options in stores.items():
        for size in SIZES:
            (root / "file").write_bytes(bytes(size))
            cells = [store, str(size)]
            for direction in "wr":
                subprocess.run(
                    [warpstack, "run", "--sim", *options, "--stats",
                     statistics, "--", program, direction, str(size)],
                    check=True)
                counters = json.loads(statistics.read_text())
                cells += [f"{counters[name]:,}" for name in
                          ("rpc_round_trips", "warp_instructions")]
            print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--compiler", choices=COMPILERS, default="clang")
    parser.add_argument("--only",
                        choices=["memory", "counts", "throughput"])
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    os.environ["PATH"] = f"{build}/compilers:{os.environ['PATH']}"

    with tempfile.TemporaryDirectory() as folder:
        root, socket = Path(folder, "root"), Path(folder, "socket")
        root.mkdir()
        with server(build, root, socket):
            if arguments.only in (None, "memory"):
                memory(build, root)
            if arguments.only in (None, "counts"):
                count(build, arguments.compiler, root, socket)
                print(flush=True)
            if arguments.only in (None, "throughput"):
                subprocess.run([build / "bench/files/files-throughput", root,
                                socket], check=True)


if __name__ == "__main__":
    main()
