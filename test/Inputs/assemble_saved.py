"""usage: assemble_saved.py CUDA_ROOT CACHE FOLDER

Does what a driver would with each image that the simulator saved in FOLDER:
puts its units through ptxas, and then nvlink. An image that passes is removed.
CACHE keeps the objects, since most units are libraries' and come many times.
"""
import hashlib
import os
import pathlib
import subprocess
import sys

cuda, cache, folder = map(pathlib.Path, sys.argv[1:])
ptxas, nvlink = cuda / "bin/ptxas", cuda / "bin/nvlink"


def produce(tool, architecture, key, arguments):
    """Returns the tool's output, from the cache if it is there."""
    identity = f"{tool} {tool.stat().st_mtime} {architecture}".encode()
    output = cache / f"{hashlib.sha256(identity + key).hexdigest()}.cubin"
    if output.exists():
        return output
    # Other tests may be making the same file.
    partial = output.with_suffix(f".{os.getpid()}")
    ran = subprocess.run(
        [tool, f"-arch={architecture}", *arguments(), "-o", partial],
        capture_output=True, text=True)
    if ran.returncode:
        sys.exit(f"{tool.name} rejects an image in {folder}:\n{ran.stderr}")
    return partial.replace(output)


def assemble(unit, architecture):
    def arguments():
        source = folder / "unit.s"
        source.write_bytes(unit)
        return ["--compile-only", source]
    return produce(ptxas, architecture, unit, arguments)


cache.mkdir(exist_ok=True)
for image in sorted(folder.glob("*.ptx")):
    architecture = image.name.split("-")[0]
    text = image.read_bytes()
    objects = [assemble(unit, architecture) for unit in text.split(b"\0")[:-1]]
    # Only the fact that it linked is worth the space.
    os.truncate(produce(nvlink, architecture, text, lambda: objects), 0)
    image.unlink()
