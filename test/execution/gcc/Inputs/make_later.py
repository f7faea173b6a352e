"""usage: make_later.py PROGRAM

Turns the program's one kernel into that of a made-up version 3, which appends
a fourth argument. The PTX keeps its length, at the expense of a comment.
"""
import re
import sys

with open(sys.argv[1], "rb") as file:
    program = file.read()

LATER = b", .param .u64 %later"
for pattern, replacement in [
    (rb"(__warpstack_tag_\S+\[40\] =\s*{\s*87,84,65,71),2,0,40,0,1,0,3,",
     rb"\1,3,0,40,0,1,0,4,"),
    (rb"(\.entry [^)]*%launch)", rb"\1" + LATER),
    (rb"(// BEGIN )GLOBAL VAR DEF: __wa(?=rpstack_symtab)", rb"\1"),
]:
    length = len(program)
    program, count = re.subn(pattern, replacement, program)
    assert count == 1, pattern
assert length - len(program) == len(LATER)

with open(sys.argv[1], "wb") as file:
    file.write(program)
