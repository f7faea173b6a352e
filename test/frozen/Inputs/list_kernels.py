"""Prints a line for each kernel in the output of `inspect --json`."""
import json
import sys

for image in json.load(sys.stdin)["images"]:
    for kernel in sorted(image["kernels"], key=lambda each: each["name"]):
        print(kernel["name"], kernel["abi_version"], kernel["stack_bounded"],
              *sorted(kernel["features"]))
