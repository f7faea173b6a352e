"""usage: fail_each_call.py [--ours] COMMAND...

Runs the command once for each driver call that it makes, failing that call,
and once more failing all calls from there on. The command prints 45 and writes
the file `note`. It must do so or else say why not; it must not crash or hang.

--ours says that no stock runtime takes part. Then a second try must get past a
single failure, each message must name a call, and nothing may leak.
"""
import collections
import pathlib
import signal
import sys

import support

OUT_OF_MEMORY = {"cu": 2, "hs": 0x1008}
UNKNOWN_ERROR = {"cu": 999, "hs": 0x1000}
# Polling makes any number of the same call.
MOST_OF_ONE_CALL = 12
# These are not failed when a stock runtime makes them.
STOCK_MISHANDLES = {
    "cuInit", "cuDeviceGetCount",  # libgomp runs the program on the host.
    "cuModuleGetGlobal_v2",  # libgomp exits while it holds a lock, and hangs.
}
# libomptarget reports a kernel that it cannot look up, and then crashes.
LOOKUPS = {"cuModuleGetFunction", "cuFuncGetAttribute",
           "hsa_executable_get_symbol_by_name",
           "hsa_executable_symbol_get_info"}
# What releases each thing, and what makes it.
RESOURCES = {
    "cuMemFree_v2": ["cuMemAlloc_v2"],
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
command = sys.argv[1 + ours:]
log, note = pathlib.Path("calls.log"), pathlib.Path("note")


def leaks(calls):
    """A release that was made to fail has been tried, which is enough."""
    tally = collections.Counter((name, status) for name, status, _ in calls)
    return [release for release, makers in RESOURCES.items()
            if sum(tally[maker, "succeeded"] for maker in makers)
            - tally[release, "succeeded"]
            not in (0, tally[release, "injected"])]


def problem(name, calls, lasts, status, output, errors):
    if status == 0 and (output != "45\n" or not note.exists()
                        or note.read_text() != "note"):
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
    log.write_text("")
    note.unlink(missing_ok=True)
    status, output, errors = support.run(command, {
        "FAULT_LOG": str(log), "FAULT_CALL": name, "FAULT_COUNT": str(count),
        "FAULT_STATUS": str(code), "FAULT_LASTS": str(lasts),
        # A lost device keeps what it held, as does a release that failed.
        "LSAN_OPTIONS": "detect_leaks=" + str(
            int(ours and not lasts and name not in RESOURCES))})
    calls = [line.split() for line in log.read_text().splitlines()]
    found = problem(name, calls, lasts, status, output, errors)
    if found or (status and not count):
        print(f"Call {count} of {name} gave {code}{' for good' * lasts}: "
              f"{found}\n{errors}")
        totals["failed"] += 1
    totals["injected"] += any(call[1] == "injected" for call in calls)
    return calls


totals = collections.Counter()
made = collections.Counter()
for name, _, caller in attempt():
    made[name] += 1
    is_stock = not caller.startswith("libwarpstack.")
    if made[name] > MOST_OF_ONE_CALL or is_stock and name in STOCK_MISHANDLES:
        continue
    attempt(name, made[name], UNKNOWN_ERROR[name[:2]], lasts=1)
    attempt(name, made[name], UNKNOWN_ERROR[name[:2]])
    if "alloc" in name.lower():
        attempt(name, made[name], OUT_OF_MEMORY[name[:2]])
print(f"{made.total()} calls of {len(made)} functions: {dict(totals)}")
sys.exit(bool(totals["failed"]) or totals["injected"] <= len(made))
