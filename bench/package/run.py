#!/usr/bin/env python3
"""Measures split, pack, inspect and the first launch as kernels multiply.

Figures are CPU milliseconds, user and system, the least of several runs. The
peer for packing is clang-offload-packager, on the same images. That for the
first launch is one image with every kernel, which has to be loaded whole.
"""
import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

PRELUDE = """target triple = "nvptx64-nvidia-cuda"
define i32 @mix(i32 %x) noinline {
  %y = mul i32 %x, 2654435761
  ret i32 %y
}
"""
KERNEL = """define ptx_kernel void @kernel_{0}(ptr %out) {{
  %value = call i32 @mix(i32 {0})
  store i32 %value, ptr %out
  ret void
}}
"""


def cpu_time(command: str, runs: int) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(runs):
        before = spent()
        subprocess.run(command.split(), check=True, stdout=subprocess.DEVNULL)
        times.append(spent() - before)
    return min(times)


def race(ours: str, images: list[str], runs: int) -> tuple[float, float]:
    """Alternates with the peer, so that both meet the same machine."""
    Path("ours.rsp").write_text("\n".join(images))
    Path("peer.rsp").write_text("\n".join(
        f"--image=file={image},triple=nvptx64-nvidia-cuda,arch=sm_80,kind=cuda"
        for image in images))
    peer = "clang-offload-packager-19 @peer.rsp -o peer.pkg"
    pairs = [(cpu_time(ours, 1), cpu_time(peer, 1)) for _ in range(runs)]
    return min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)


def first_launch(package: str, kernel: str, runs: int) -> tuple[float, float]:
    command = ["warpstack", "run", "--sim", "--", "./first-launch", package,
               kernel]
    pairs = [subprocess.check_output(command).split() for _ in range(runs)]
    return (min(float(pair[0]) for pair in pairs),
            min(float(pair[1]) for pair in pairs))


def measure(count: int, runs: int) -> dict[str, float]:
    source = PRELUDE + "".join(KERNEL.format(i) for i in range(count))
    subprocess.run(["llvm-as-19", "-o", "all.bc"], input=source, text=True,
                   check=True)
    figures = {
        "split": cpu_time(f"warpstack split all.bc -o {count}/k.table", 1),
        "pack, compiling to PTX": cpu_time(
            f"warpstack pack {count}/k.table --arch=sm_80 -o {count}/k.pkg",
            1),
        "inspect --json": cpu_time(
            f"warpstack inspect --json {count}/k.pkg", runs),
    }
    ready = "warpstack pack @ours.rsp -o ours.pkg"
    images = [f"{count}/k.pkg.images/{i}.ptx" for i in range(count)]
    figures["pack, ready images"], figures["  peer"] = race(
        ready, images, runs)

    cpu_time("warpstack pack all.bc --arch=sm_80 --table=all.table -o all.pkg",
             1)
    figures["pack, one ready image"], figures["  peer "] = race(
        ready, ["all.images/0.ptx"], runs)

    last = f"kernel_{count - 1}"
    figures["loader: reading the table"], figures["loader: first launch"] = (
        first_launch(f"{count}/k.pkg", last, runs))
    figures["  peer: unsplit"] = sum(first_launch("all.pkg", last, 1))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE / "../../build")
    parser.add_argument("--kernels", type=int, nargs=2, default=[1000, 10000])
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    build = options.build.resolve()
    os.environ["PATH"] = f"{build}/bin:{build}/compilers:{os.environ['PATH']}"

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run(
            ["cc", "-O2", HERE / "first-launch.c", "-o", "first-launch",
             f"-I{build}/include", f"-L{build}/lib", "-lwarpstack",
             f"-Wl,-rpath,{build}/lib"], check=True)
        few, many = (measure(count, options.runs) for count in options.kernels)

    print(f"{'CPU ms, by kernels':28}"
          + "".join(f"{count:10}" for count in options.kernels) + "    growth")
    for name in few:
        print(f"{name:28}{few[name] * 1000:10.1f}{many[name] * 1000:10.1f}"
              f"{many[name] / few[name]:9.1f}x")


if __name__ == "__main__":
    main()
