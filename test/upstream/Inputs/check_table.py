"""usage: check_table.py SOURCE

Each workaround has one test, where its releases will run it, and one line in
the manual. Neither has any other.
"""
import pathlib
import re
import subprocess
import sys

source = pathlib.Path(sys.argv[1])
rows = [line.split() for line in subprocess.check_output(
    ["warpstack", "workarounds"], text=True).splitlines()]
names = sorted(row[0] for row in rows)
assert len(set(names)) == len(names) > 0

tests = [path for folder in ("gcc", "clang", "llvm")
         for path in (source / "test/upstream" / folder).iterdir()]
assert sorted(path.stem for path in tests) == names, (
    {path.stem for path in tests} ^ set(names))
folders = {path.stem: path.parent.name for path in tests}
for name, releases, *_ in rows:
    assert (folders[name] == "gcc") == releases.startswith("gcc"), name

manual = (source / "docs/toolchain-faults.md").read_text()
listed = re.findall(r"(?m)^\| `([a-z0-9-]+)` \|", manual)
assert sorted(listed) == names, set(listed) ^ set(names)
