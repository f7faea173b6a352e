"""Chooses programs, and finds their results on the host."""
import dataclasses
import itertools
import json
import pathlib
import subprocess

import csmith
import frames
import loops
import openacc
import threads
import variables

GENERATORS = {"csmith": csmith.generate, "frames": frames.generate,
              "loops": loops.generate, "openacc": openacc.generate,
              "threads": threads.generate, "variables": variables.generate}
INPUTS = pathlib.Path(__file__).parent / "Inputs"
# Basic blocks that a program runs on the host. Csmith's may never end.
STEPS = range(100, 300_000)
# The optimizer foresees most in a short program.
SHORT_STEPS = range(15, 3000)
CANDIDATES_A_BUILD = 20


@dataclasses.dataclass
class Program:
    name: str
    source: str
    expected: str = ""


def paste(*headers):
    return "\n".join((INPUTS / header).read_text().replace("#pragma once", "")
                     for header in headers)


def write_unit(path, programs):
    """Writes one file, which needs only the system's headers."""
    table = ", ".join(f'{{"{each.name}", {each.name}}}' for each in programs)
    path.write_text("\n".join([
        paste("support.h", "harness.h"),
        *(each.source for each in programs), f"RUN_PROGRAMS({table})\n"]))


def keep_suitable(candidates, suitable_steps, folder):
    source, executable = folder / "host.c", folder / "host"
    write_unit(source, candidates)
    subprocess.run(["gcc", "-w", "-fsanitize-coverage=trace-pc",
                    f"-DCOUNT_STEPS={STEPS.stop}", source, "-o", executable],
                   check=True)
    lines = subprocess.check_output([executable], text=True).splitlines()
    results = {name: result for name, result, steps in map(str.split, lines)
               if int(steps) in suitable_steps}
    return [dataclasses.replace(each, expected=results[each.name])
            for each in candidates if each.name in results]


def choose(generator, first_seed, count, folder):
    """Returns the first suitable programs. Runs in one folder share them."""
    saved = folder / f"{generator}-{first_seed}-{count}.json"
    if saved.exists():
        return [Program(**each) for each in json.loads(saved.read_text())]

    def candidates():
        for seed in itertools.count(first_seed):
            name = f"{generator}{seed}"
            if source := GENERATORS[generator](name, seed, folder):
                yield Program(name, source)

    stream, chosen = candidates(), []
    steps = SHORT_STEPS if generator == "variables" else STEPS
    while len(chosen) < count:
        wanted = min(count - len(chosen) + 1, CANDIDATES_A_BUILD)
        chosen += keep_suitable(list(itertools.islice(stream, wanted)), steps,
                                folder)
    del chosen[count:]
    saved.write_text(json.dumps([vars(each) for each in chosen]))
    return chosen
