"""usage: expect_stats.py FILE [NAME=FILE...] CONDITION...

Checks conditions such as 'device_mallocs == 0' on a --stats file. The counters
of a file given as NAME=FILE are NAME.launches and so on. `launches` leaves out
those that the offload runtime makes for itself.
"""
import json
import os
import re
import sys
import types


def load(path):
    with open(path) as file:
        counters = json.load(file)
    if own := int(os.environ.get("LAUNCHES_FOR_AN_IMAGE", 0)):
        counters["launches"] -= own * counters["modules_loaded"]
    return counters


names = load(sys.argv[1])
conditions = []
for word in sys.argv[2:]:
    if other := re.fullmatch(r"(\w+)=([^=].*)", word):
        names[other[1]] = types.SimpleNamespace(**load(other[2]))
    else:
        conditions.append(word)

failed = [text for text in conditions if not eval(text, {}, names)]
if failed or not conditions:
    sys.exit(f"false: {failed}\nwith {names}")
