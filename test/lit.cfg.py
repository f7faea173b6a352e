"""Configures every lit suite. test/CMakeLists.txt passes the parameters.

llvm=N picks the release behind %clang, %opt and %llc. pair=COMPILER-TARGET
picks the toolchain behind %cc, so one set of execution tests serves each pair.
"""
import os
import shutil

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]
params = lit_config.params
build = params["build"]

config.name = params["suite"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".f90", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "test", "output", config.name)
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), params["tools"], os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"


def substitute(name, *words):
    config.substitutions.append(
        (f"%{name}(?![-\\w])", " ".join(words)))


def detect(feature, present, what):
    """Makes `REQUIRES: feature` true, or records what is skipped and why."""
    if present:
        config.available_features.add(feature)
    elif os.environ.get("WARPSTACK_TEST_STRICT"):
        lit_config.fatal(f"no test may be skipped, and {what} is missing")
    else:
        path = os.path.join(build, "test", f"skipped-{feature}.txt")
        with open(path, "w") as notice:
            print(f"Skipped: the tests that need {what}.", file=notice)
    return bool(present)


cuda = params["cuda"]
has_cuda = detect("cuda", cuda, "CUDA 12")
detect("cuda-13", params["cuda13"], "CUDA 13")
has_gcc = detect(
    "gcc-nvptx", shutil.which("x86_64-linux-gnu-accel-nvptx-none-gcc-12"),
    "GCC 12 for nvptx")
has_gcn = detect(
    "gcc-amdgcn", shutil.which("x86_64-linux-gnu-accel-amdgcn-amdhsa-gcc-12"),
    "GCC 12 for amdgcn")
detect("hsa-headers", os.path.exists("/usr/include/hsa/hsa.h"),
       "the HSA runtime's headers")
for major in "19", "22":
    detect(f"llvm-{major}", params.get(f"llvm{major}"), f"LLVM {major}")

helpers = os.path.join(config.test_source_root, "Inputs")
substitute("build", build)
substitute("source", os.path.dirname(config.test_source_root))
substitute("cuda", cuda)
substitute("cuda-13", params["cuda13"])
substitute("fails", "bash", f"{helpers}/fails.sh")
substitute("expect-stats", "python3", f"{helpers}/expect_stats.py")
substitute("passes-on-device", "bash", f"{helpers}/passes_on_device.sh")
# Assembles a PTX file for sm_80 and sm_90. Without ptxas the rest still runs.
substitute("assemble",
           f"bash {helpers}/assemble.sh {cuda}" if has_cuda else "true")

llvm = params.get("llvm", "19")
llvm_bin = params.get(f"llvm{llvm}", "")
plugins = f"{build}/lib/warpstack/llvm-{llvm}"
config.unsupported = not llvm_bin
config.available_features.add(f"testing-llvm-{llvm}")
substitute("passes", f"{plugins}/WarpstackPasses.so")
substitute("clang", f"{llvm_bin}/clang")
substitute("opt", f"{llvm_bin}/opt -load-pass-plugin",
           f"{plugins}/WarpstackPasses.so")
substitute("llc", f"{llvm_bin}/llc -mcpu=sm_80 -mattr=+ptx78")
# Device code alone, to PTX, with and without the plugins.
to_ptx = (f"{llvm_bin}/clang --target=nvptx64-nvidia-cuda -march=sm_80 "
          "-Xclang -target-feature -Xclang +ptx78 -nogpulib -S")
substitute("to-ptx", "warpstack cc", to_ptx)
substitute("stock-to-ptx", to_ptx)

CLANG = {"cc": "clang-19", "cxx": "clang++-19"}
GCC = {"cc": "gcc-12", "cxx": "g++-12", "fc": "gfortran-12"}
PAIRS = {
    "clang-nvptx": (has_cuda, "sm_80", "--offload-arch=sm_80", CLANG),
    "clang-amdgcn": (llvm_bin, "gfx90a", "--offload-arch=gfx90a", CLANG),
    "gcc-nvptx": (has_gcc, "sm_80", "-foffload=nvptx-none", GCC),
    "gcc-amdgcn": (has_gcn, "gfx906",
                   "-foffload=amdgcn-amdhsa -foffload-options=-march=gfx906",
                   GCC),
}
arch = "sm_80"
if "pair" in params:
    usable, arch, target_flags, compilers = PAIRS[params["pair"]]
    family = params["pair"].split("-")[0]
    config.unsupported = not usable
    config.available_features.update(params["pair"].split("-"))
    # A folder named after a compiler holds the tests of that compiler alone.
    config.excludes += {"clang", "gcc"} - {family}
    substitute("offload", target_flags)
    for name, compiler in compilers.items():
        command = f"{compiler} -fopenmp {target_flags} -I {helpers}"
        substitute(name, "warpstack cc", command)
        substitute(f"stock-{name}", "warpstack cc --no-plugin", command)
if params.get("pair") == "gcc-amdgcn":
    # libgomp launches _init_array and _fini_array for each image.
    config.environment["LAUNCHES_FOR_AN_IMAGE"] = "2"
substitute("arch", arch)
# A sanitizer's library must be the first that a program loads.
config.environment["SANITIZER_LIBRARY"] = preload = params["preload"]
# `not` would take the usual status of a time-out for the program's own.
substitute("run", f"timeout --signal=KILL 300 env LD_PRELOAD={preload}",
           f"warpstack run --sim={arch}")
config.environment["SIMULATED_ARCH"] = arch

# NVIDIA's tools judge the PTX that a test ran. A cubin has met them already.
substitute("assemble-saved", f"python3 {helpers}/assemble_saved.py {cuda}",
           f"{build}/test/assembled")
if has_cuda and arch == "sm_80" and config.name.startswith(
        ("execution", "cuda")):
    config.test_format.preamble_commands = [
        "export GPUSIM_SAVE_PTX=%t.saved && rm -rf %t.saved && mkdir %t.saved",
        "trap '%assemble-saved %t.saved || exit' EXIT"]
