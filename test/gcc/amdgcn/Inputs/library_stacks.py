"""usage: library_stacks.py PROCESSOR ARCHIVE...

Prints "CHAIN FRAME NAME" for each global function of GCC's prebuilt amdgcn
archives: the bytes of the deepest chain of frames from it, and of its own.

A function is taken to call whatever it names, and a recursion counts once.
"""
import functools
import re
import subprocess
import sys

processor, *archives = sys.argv[1:]
SYMBOL = re.compile(r"(\w+) (.)(.).*F (\S+)\t\w+ (?:\S+ )?(\S+)$")

# A function is a tuple of its object file, section and offset.
exported, frames, callees = {}, {}, {}


def dump(*options):
    output = subprocess.run(["llvm-objdump", *options, *archives], check=True,
                            capture_output=True, text=True).stdout
    member = None
    for line in output.splitlines():
        if "file format" in line:
            member = line.split(":")[0]
        yield member, line


def last_number(line):
    return int(line.split()[3].strip("lit()"), 0)


def resolve(member, relocation):
    symbol, _, offset = relocation.split()[-1].partition("+")
    if symbol.startswith(".text"):
        return member, symbol, int(offset or "0", 16) - 4
    return exported.get(symbol)


for member, line in dump("--syms"):
    if found := SYMBOL.match(line):
        offset, scope, weak, section, name = found.groups()
        if scope == "g" or weak == "w":
            exported.setdefault(name, (member, section, int(offset, 16)))

counter = None
for member, line in dump("-dr", "--no-show-raw-insn", f"--mcpu={processor}"):
    if line.startswith("Disassembly of section"):
        section = line.split()[-1][:-1]
    elif line.endswith(">:"):
        function = member, section, int(line.split()[0], 16)
        frames[function], callees[function] = 0, set()
    elif "s_add_u32 s16, s16, " in line and not frames[function]:
        frames[function] = last_number(line)
    elif "32_LO" in line:
        callees[function].add(resolve(member, line))
    elif "s_getpc_b64" in line:
        counter = int(line.split("//")[1].split(":")[0], 16) + 4
    elif counter and "s_add_u32" in line:
        # The assembler itself resolves a static function of the same section.
        offset = (counter + last_number(line)) % 2**32
        callees[function].add((member, section, offset))
        counter = None

open_calls = set()


@functools.cache
def chain(function):
    open_calls.add(function)
    deepest = max((chain(callee) for callee in sorted(
        (callees[function] & frames.keys()) - open_calls)), default=0)
    open_calls.remove(function)
    return frames[function] + deepest


for name, function in sorted(exported.items()):
    print(chain(function), frames[function], name)
