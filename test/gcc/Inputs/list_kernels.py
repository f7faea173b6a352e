"""Prints a line for each kernel that `warpstack inspect --json` lists."""
import json
import sys

image, = json.load(sys.stdin)["images"]
for kernel in sorted(image["kernels"], key=lambda kernel: kernel["name"]):
    print(kernel["name"].split("$")[0], kernel["stack_bytes"],
          "bounded" if kernel["stack_bounded"] else "unbounded",
          *["recursive"] * ("recursion" in kernel["features"]))
