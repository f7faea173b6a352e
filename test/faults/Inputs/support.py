"""Runs a program on the simulator, behind the interposers."""
import os
import subprocess

# Only a hang meets it.
TIMEOUT_SECONDS = int(os.environ.get("WARPSTACK_TEST_TIMEOUT", 120))


def start(command, settings=None, **options):
    interposers = os.environ["INTERPOSERS"]
    simulator = f"{interposers}/../../lib/warpstack/sim"
    environment = {
        **os.environ, "LD_LIBRARY_PATH": f"{interposers}:{simulator}",
        "LD_PRELOAD": os.environ["SANITIZER_LIBRARY"],
        "GPUSIM_DEVICES": os.environ["SIMULATED_ARCH"],
        "GPUSIM_MULTIPROCESSORS": "2", "OMP_TARGET_OFFLOAD": "mandatory",
        "WARPSTACK_FS_SIZE": "64K", "WARPSTACK_FS_OPEN_MAX": "8",
        # The stock runtimes do not free everything.
        "LSAN_OPTIONS": "detect_leaks=0", **(settings or {})}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, **options)


def finish(process):
    """Returns its status, output and errors."""
    try:
        output, errors = process.communicate(timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        output, errors = process.communicate()
        errors += b"It hung."
    errors = errors.decode(errors="replace")
    assert "Sanitizer" not in errors and "runtime error:" not in errors, errors
    return process.returncode, output.decode(), errors


def run(command, settings=None, **options):
    return finish(start(command, settings, **options))
