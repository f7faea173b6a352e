"""usage: count_instructions.py FUNCTION FILE...

Prints, for each PTX file, the instructions up to the function's first return.
"""
import re
import sys

counts = []
for path in sys.argv[2:]:
    with open(path) as file:
        body = re.search(rf"DEF: {sys.argv[1]}\n.*?\n{{\n(.*?\bret;)",
                         file.read(), re.DOTALL)[1]
    counts.append(len(re.findall(r"^\s*[@a-z].*;$", body, re.MULTILINE)))
print(*counts)
