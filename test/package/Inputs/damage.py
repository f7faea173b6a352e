"""usage: damage.py FILE [--strict] -- COMMAND...

Runs the command, with {} for the file, on truncated and corrupted copies. A
truncated copy must give one error. So may a corrupted one, or else succeed,
since not every byte matters; with --strict, bytes of the last quarter do.
"""
import os
import random
import subprocess
import sys

path = sys.argv[1]
command = sys.argv[sys.argv.index("--") + 1:]
with open(path, "rb") as file:
    whole = file.read()
chance = random.Random(1)
trials = int(os.environ.get("WARPSTACK_TEST_DAMAGE_TRIALS", 6))


def expect(what, data, must_fail):
    copy = "damaged" + os.path.splitext(path)[1]
    with open(copy, "wb") as file:
        file.write(data)
    before = set(os.listdir())
    run = subprocess.run([word.replace("{}", copy) for word in command],
                         capture_output=True, text=True, errors="replace")
    if run.returncode == 0 and not must_fail:
        return
    if (run.returncode != 1 or run.stderr.count("warpstack: error: ") != 1
            or copy not in run.stderr or set(os.listdir()) != before):
        sys.exit(f"{path}, {what}: status {run.returncode}\n{run.stderr}")


for size in 0, 3, 20, len(whole) // 2, len(whole) - 9:
    expect(f"cut to {size} bytes", whole[:size], True)
for trial in range(trials):
    strict = "--strict" in sys.argv and trial % 2 == 0
    # Headers are at the two ends.
    low, high = chance.choice([(0, 200), (0, len(whole)),
                               (len(whole) * 3 // 4, len(whole))])
    if strict:
        low, high = len(whole) * 3 // 4, len(whole) - 16
    at = chance.randrange(low, min(high, len(whole)))
    data = bytearray(whole)
    for index in range(at, min(at + chance.choice([1, 4, 8]), len(data))):
        data[index] ^= chance.choice([0xff, 0x80, 0x01])
    expect(f"changed at byte {at}", data, strict)
