"""usage: expect_json.py FILE CONDITION...

Checks conditions on what `warpstack inspect --json FILE` prints. They may use
its keys, `archs`, `formats`, `names`, and `kernel(part of a name)`.
"""
import json
import subprocess
import sys

report = json.loads(subprocess.check_output(
    ["warpstack", "inspect", "--json", sys.argv[1]]))
images = report["images"]
kernels = [kernel for image in images for kernel in image["kernels"]]
scope = dict(
    report,
    kernels=kernels,
    archs=[image["arch"] for image in images],
    formats=[image["format"] for image in images],
    names=sorted({kernel["name"] for kernel in kernels}),
    kernel=lambda part: next(k for k in kernels if part in k["name"]),
    layout=lambda k: [(a["offset"], a["size"]) for a in k["arguments"]])
failed = [text for text in sys.argv[2:] if not eval(text, scope)]
if failed or len(sys.argv) < 3:
    sys.exit(f"false: {failed}\nin {json.dumps(report, indent=1)}")
