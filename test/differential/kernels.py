"""Runs random programs as plain kernels, through the launch API.

That reaches a Clang whose OpenMP the product does not support:

    kernels.py --folder DIR --prefix build --sim gfx90a -- clang -O2
"""
import os
import pathlib
import sys

import compare
import corpus

BATCH = 10
TARGET_FLAGS = {
    "sm_80": "--target=nvptx64-nvidia-cuda -march=sm_80 -S",
    **{processor: f"--target=amdgcn-amd-amdhsa -mcpu={processor}"
       for processor in ("gfx90a", "gfx942", "gfx1100")},
}


def run_batch(programs, options):
    """Returns how many passed. The unit stays in the folder if any did not."""
    source = options.folder / f"{programs[0].name}.c"
    image, host = options.folder / "image", options.folder / "launch"
    source.write_text("\n".join([
        corpus.paste("support.h", "kernels.h"),
        *(f"{each.source}KERNEL({each.name})" for each in programs), ""]))
    tool, libraries = options.prefix / "bin/warpstack", options.prefix / "lib"
    for command in (
        [tool, "cc", "--frame-threshold=0", *options.compiler, "-w",
         *TARGET_FLAGS[options.sim].split(), "-nogpulib", "-ffreestanding",
         source, "-o", image],
        ["gcc", "-w", f"-I{options.prefix}/include", source, "-o", host,
         f"-L{libraries}", "-lwarpstack", f"-Wl,-rpath,{libraries}"],
        [tool, "run", f"--sim={options.sim}", "--", host, image],
    ):
        step = compare.execute(command, env=os.environ | compare.SETTINGS)
        if step.returncode:
            break
    passed = step.stdout.count(" passed\n")
    if passed == len(programs):
        source.unlink()
    else:
        print(f"FAILED: {source}\n{step.stdout}{step.stderr}", flush=True)
    return passed


def main():
    parser = compare.make_parser(__doc__, TARGET_FLAGS)
    parser.add_argument("--prefix", type=pathlib.Path, required=True,
                        help="a build or an installation")
    parser.add_argument("--generator", choices=["frames", "loops"],
                        default="frames")
    parser.add_argument("compiler", nargs="+")
    options = parser.parse_args()
    options.folder = options.folder.resolve()
    options.prefix = options.prefix.resolve()
    options.folder.mkdir(parents=True, exist_ok=True)
    programs = corpus.choose(options.generator, options.seed, options.count,
                             options.folder)
    passed = sum(run_batch(programs[start:start + BATCH], options)
                 for start in range(0, len(programs), BATCH))
    print(f"{passed} of {len(programs)} passed")
    return passed != len(programs)


if __name__ == "__main__":
    sys.exit(main())
