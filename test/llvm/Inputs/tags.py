"""Prints the tags in a PTX file, from the offsets in docs/ABI.md."""
import re
import struct
import sys

with open(sys.argv[1]) as ptx:
    for name, values in re.findall(r"__warpstack_tag_(\w+)\[40\] = {(.*?)}",
                                   ptx.read()):
        record = bytes(map(int, values.split(","))).ljust(40, b"\0")
        appended, _, requirements, traits, known = struct.unpack_from(
            "<HIIIQ", record, 10)
        print(f"{name}: appended {appended}, requirements {requirements}, "
              f"traits {traits}, known {known}")
