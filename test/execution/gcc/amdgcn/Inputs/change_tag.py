"""usage: change_tag.py PROGRAM COPY OFFSET BYTES

Overwrites a part of the tag of the program's one kernel. BYTES is hexadecimal.
"""
import shutil
import sys

original, copy, offset, replacement = sys.argv[1:]
shutil.copy(original, copy)
with open(copy, "r+b") as program:
    program.seek(program.read().index(b"WTAG\2\0\50\0") + int(offset))
    program.write(bytes.fromhex(replacement))
