"""Runs random programs on the simulator, and compares them with the host.

    compare.py --folder DIR --sim sm_80 -- \\
        warpstack cc gcc -O2 -fopenmp -foffload=nvptx-none

A program that fails is left in DIR as a file of its own. If it fails in the
same way with --no-plugin, the fault is the stock compiler's or the
simulator's, and does not change the exit status.
"""
import argparse
import collections
import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

import corpus

# Only a hang meets it.
TIMEOUT_SECONDS = 900
# For one program with no plugin. Stock libgomp hangs at exit when one of
# several host threads meets an error.
CONTROL_SECONDS = 30
SETTINGS = {"GPUSIM_MULTIPROCESSORS": "2", "WARPSTACK_STACK_SIZE": "1M",
            "WARPSTACK_HARDWARE_STACK_SIZE": "32K"}
USUAL_GENERATORS = ["csmith", "frames"]

Failure = collections.namedtuple("Failure", "summary output")


def execute(command, seconds=TIMEOUT_SECONDS, **options):
    return subprocess.run(
        ["timeout", str(seconds), *command], capture_output=True,
        text=True, errors="replace", **options)


def describe(stage, process):
    """Its summary leaves out what differs with and without the plugins."""
    causes = re.findall(r"(?:error|fatal|gpusim|warpstack)\s*: .*",
                        process.stderr) or [f"status {process.returncode}"]
    cause = re.sub(r"0x\w+|\d+|/\S+", "_", causes[0])
    return Failure(f"{stage}: {cause}", process.stderr)


class Toolchain:
    def __init__(self, command, option, architecture, folder):
        launcher, compiler = command[:2], command[2:]
        self.compile = [*launcher, option, "--no-check", *compiler, "-w"]
        self.run = [launcher[0], "run", f"--sim={architecture}", "--"]
        self.folder = folder
        self.seconds = (CONTROL_SECONDS if option == "--no-plugin"
                        else TIMEOUT_SECONDS)

    def failures(self, programs):
        """Builds the programs as one unit. Returns a Failure by name."""
        source, executable = self.folder / "unit.c", self.folder / "unit"
        corpus.write_unit(source, programs)
        built = execute([*self.compile, source, "-o", executable])
        if built.returncode == 0:
            return self.run_each(programs, executable)
        if len(programs) == 1:
            return {programs[0].name: describe("build", built)}
        half = len(programs) // 2
        return (self.failures(programs[:half]) | self.failures(programs[half:])
                or {programs[0].name: describe("build with others", built)})

    def run_each(self, programs, executable):
        failures, done = {}, 0
        while done < len(programs):
            ran = execute([*self.run, executable, str(done)], self.seconds,
                          env={**os.environ, **SETTINGS,
                               "GPUSIM_SEED": str(done)})
            results = dict(re.findall(r"^(\w+) (\w+)$", ran.stdout, re.M))
            for program in programs[done:]:
                done += 1
                result = results.get(program.name)
                if result is None or (ran.returncode
                                      and done == len(programs)):
                    failures[program.name] = describe("run", ran)
                    break
                if result != program.expected:
                    failures[program.name] = Failure(f"gave {result}", "")
        return failures


def judge(program, failure, ours, stock, folder):
    """Leaves a reproducer, and says whose fault it is."""
    control = stock.failures([program]).get(program.name)
    same = control and control.summary == failure.summary
    verdict = "failed without the plugins too" if same else "FAILED"
    path = folder / f"{program.name}.c"
    corpus.write_unit(path, [program])
    settings = " ".join(f"{key}={value}" for key, value in SETTINGS.items())
    path.with_suffix(".txt").write_text(
        f"{shlex.join(ours.compile)} {path} -o a.out\n"
        f"{settings} {shlex.join(ours.run)} ./a.out\n"
        f"Expected: {program.expected}\n\n"
        f"{failure.summary}\n{failure.output}\n"
        f"With --no-plugin: {chr(10).join(control or ['passed'])}\n")
    print(f"{verdict}: {path}: {failure.summary}", flush=True)
    return verdict


def make_parser(description, simulated=None):
    """Has the options that choose programs and say where they run."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=pathlib.Path, required=True)
    parser.add_argument("--sim", required=True, choices=simulated)
    parser.add_argument("--seed", type=int, default=1, help="the first")
    parser.add_argument("--count", type=int, default=500,
                        help="programs from each generator")
    return parser


def parse_arguments():
    parser = make_parser(__doc__)
    parser.add_argument("--generator", action="append",
                        choices=corpus.GENERATORS,
                        help="default: " + " and ".join(USUAL_GENERATORS))
    parser.add_argument("--skip", type=int, default=0,
                        help="how many of those to leave out, to resume")
    parser.add_argument("--batch", type=int, default=25,
                        help="programs in one executable")
    parser.add_argument("command", nargs="+")
    return parser.parse_args()


def main():
    options = parse_arguments()
    folder = options.folder.resolve()
    reproducers = folder / "-".join([options.sim, options.command[2]] + [
        word[1:] for word in options.command if word.startswith("-O")])
    reproducers.mkdir(parents=True, exist_ok=True)
    verdicts = collections.Counter()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        ours, stock = (
            Toolchain(options.command, option, options.sim,
                      pathlib.Path(scratch))
            for option in ("--frame-threshold=0", "--no-plugin"))
        for generator in options.generator or USUAL_GENERATORS:
            programs = corpus.choose(generator, options.seed, options.count,
                                     folder)
            for start in range(options.skip, options.count, options.batch):
                batch = programs[start:start + options.batch]
                failures = ours.failures(batch)
                verdicts.update(
                    judge(each, failures[each.name], ours, stock, reproducers)
                    if each.name in failures else "passed" for each in batch)
                print(f"{generator} to {start + len(batch)}: "
                      + ", ".join(f"{n} {key}" for key, n in verdicts.items())
                      + f"; {sum(os.times()[:4]):.0f} CPU seconds", flush=True)
    return bool(verdicts["FAILED"] or not verdicts["passed"])


if __name__ == "__main__":
    sys.exit(main())
