"""usage: check_messages.py SOURCE

Each message that docs/messages.md quotes must be in the product's source.
"""
import pathlib
import re
import sys

root = pathlib.Path(sys.argv[1])
product = "".join(
    path.read_text()
    for folder in ("entry-abi", "gcc-plugin", "passes", "runtime-stubs",
                   "tools")
    for path in (root / folder).rglob("*")
    if path.suffix in (".c", ".cpp", ".h"))
product = re.sub(r'"\s+"', "", product)
page = (root / "docs/messages.md").read_text()
quoted = [message for cell in re.findall(r"(?m)^\| (`.*?) \|", page)
          for message in re.findall("`(.*?)`", cell)]
assert len(quoted) > 50
missing = [message for message in quoted if message not in product]
assert not missing, missing
