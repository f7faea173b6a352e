"""usage: fail_each_call.py [--ours] COMMAND...

Runs the command once for each driver call that it makes, failing that call,
and once more failing all calls from there on. The command prints 45 and writes
the file `note`. It must do so or else say why not; it must not crash or hang.

--ours says that no stock runtime takes part. Then a second try must get past a
single failure, each message must name a call, and nothing may leak.
"""
import collections
import concurrent.futures
import os
import pathlib
import signal
import sys
import tempfile

import support

OUT_OF_MEMORY = {"cu": 2, "hs": 0x1008}
UNKNOWN_ERROR = {"cu": 999, "hs": 0x1000}
# Polling makes any number of the same call. This is for each library.
MOST_OF_ONE_CALL = 12
# Many runs only wait, for an adapter to end a libgomp that hangs at exit.
RUNS_AT_ONCE = 32
# If libgomp finds no device, it runs the program on the host.
SEARCHES = {"cuInit", "cuDeviceGetCount", "hsa_init", "hsa_shut_down",
            "hsa_iterate_agents", "hsa_agent_get_info"}
# libomptarget reports a kernel that it cannot look up, and then crashes.
LOOKUPS = {"cuModuleGetFunction", "cuFuncGetAttribute", "cuFuncGetParamInfo",
           "hsa_executable_get_symbol_by_name",
           "hsa_executable_symbol_get_info"}
# What releases each thing, and what makes it.
RESOURCES = {
    "cuMemFree_v2": ["cuMemAlloc_v2", "cuMemAllocManaged"],
    "cuMemFreeHost": ["cuMemHostAlloc"],
    "cuModuleUnload": ["cuModuleLoadDataEx"],
    "cuEventDestroy_v2": ["cuEventCreate"],
    "cuStreamDestroy_v2": ["cuStreamCreate"],
    "cuDevicePrimaryCtxRelease_v2": ["cuDevicePrimaryCtxRetain"],
    "cuCtxPopCurrent_v2": ["cuCtxPushCurrent_v2"],
    "hsa_amd_memory_pool_free": ["hsa_amd_memory_pool_allocate"],
    "hsa_executable_destroy": ["hsa_executable_create_alt"],
    "hsa_code_object_reader_destroy": [
        "hsa_code_object_reader_create_from_memory"],
    "hsa_queue_destroy": ["hsa_queue_create"],
    "hsa_signal_destroy": ["hsa_signal_create", "hsa_amd_signal_create"],
}

ours = sys.argv[1] == "--ours"
command = [os.path.abspath(word) if os.path.exists(word) else word
           for word in sys.argv[1 + ours:]]


def leaks(calls):
    """A release that was made to fail has been tried, which is enough."""
    tally = collections.Counter((name, status) for name, status, _ in calls)
    return [release for release, makers in RESOURCES.items()
            if sum(tally[maker, "succeeded"] for maker in makers)
            - tally[release, "succeeded"]
            not in (0, tally[release, "injected"])]


def is_ours(caller):
    return caller.startswith("libwarpstack.")


def libgomp_used_host(calls, output):
    return output == "-1\n" and any(
        call in SEARCHES and status == "injected" and not is_ours(caller)
        for call, status, caller in calls)


def problem(name, calls, lasts, status, output, errors, note):
    if (status == 0 and (output != "45\n" or note != "note")
            and not libgomp_used_host(calls, output)):
        return f"it succeeded, and printed {output!r} or lost its file"
    stock_ends = [signal.SIGABRT] + [signal.SIGSEGV] * (
        name in LOOKUPS and "Failure to init kernel" in errors)
    if status < 0 and (ours or -status not in stock_ends):
        return f"it crashed with signal {-status}"
    if status and not errors.strip():
        return "it failed without a word"
    if not ours:
        return None
    if any(" failed: " not in line for line in errors.splitlines()):
        return "a message does not name the call"
    if lasts:
        return None
    if status:
        return "it did not recover"
    return leaks(calls) and f"it did not call {leaks(calls)} enough"


def attempt(name="none", count=0, code=0, lasts=0):
    """Returns the calls that were made, and what was wrong if anything was."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        log, note = pathlib.Path(folder, "log"), pathlib.Path(folder, "note")
        log.touch()
        settings = {
            "FAULT_LOG": "log", "FAULT_CALL": name, "FAULT_COUNT": str(count),
            "FAULT_STATUS": str(code), "FAULT_LASTS": str(lasts),
            # A lost device keeps what it held, as does a release that failed.
            "LSAN_OPTIONS": "detect_leaks=" + str(
                int(ours and not lasts and name not in RESOURCES))}
        status, output, errors = support.run(command, settings, cwd=folder)
        calls = [line.split() for line in log.read_text().splitlines()]
        found = problem(name, calls, lasts, status, output, errors,
                        note.exists() and note.read_text())
    if found or (status and not count):
        return calls, (f"Call {count} of {name} gave {code}"
                       f"{' for good' * lasts}: {found}\n{errors}")
    return calls, None


def faults(calls):
    made, made_by = collections.Counter(), collections.Counter()
    for name, _, caller in calls:
        made[name] += 1
        made_by[name, caller] += 1
        if made_by[name, caller] > MOST_OF_ONE_CALL:
            continue
        yield name, made[name], UNKNOWN_ERROR[name[:2]], 1
        yield name, made[name], UNKNOWN_ERROR[name[:2]]
        if "alloc" in name.lower():
            yield name, made[name], OUT_OF_MEMORY[name[:2]]


usual_calls, complaint = attempt()
assert not complaint, complaint
functions = collections.Counter(name for name, _, _ in usual_calls)
assert not ours or functions["hsa_init"] <= 1, "the driver was started twice"
totals = collections.Counter()
with concurrent.futures.ThreadPoolExecutor(RUNS_AT_ONCE) as pool:
    for calls, complaint in pool.map(lambda fault: attempt(*fault),
                                     faults(usual_calls)):
        totals["injected"] += any(call[1] == "injected" for call in calls)
        if complaint:
            print(complaint)
            totals["failed"] += 1
print(f"{functions.total()} calls of {len(functions)} functions: "
      f"{dict(totals)}")
sys.exit(bool(totals["failed"]) or totals["injected"] <= len(functions))
