"""usage: scenarios.py PROGRAM [TEST...], in an empty folder

Faults around program.c, other than those of the driver.
"""
import os
import pathlib
import resource
import signal
import subprocess
import sys
import time
import unittest

import support

PROGRAM = sys.argv.pop(1)
RECORD_BYTES = 1000
SERVED = {"WARPSTACK_FS_SOCKET": "socket"}


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def wait_until(condition):
    deadline = time.monotonic() + support.TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Scenarios(unittest.TestCase):
    def setUp(self):
        folder = pathlib.Path(self.id())
        folder.mkdir()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)
        self.data = pathlib.Path("data")

    def start_server(self, **options):
        server = subprocess.Popen(
            ["gpu_fs_server", "--root", ".", "--socket", "socket"],
            stdout=subprocess.PIPE, **options)
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        self.assertIn(b"serving", server.stdout.readline())
        return server

    def start_writer(self):
        writer = support.start([PROGRAM, "write", "data"], SERVED)
        self.addCleanup(writer.kill)
        wait_until(lambda: writer.poll() is not None or self.data.exists()
                   and self.data.stat().st_size > 5 * RECORD_BYTES)
        self.assertIsNone(writer.returncode)
        return writer

    def expect_intact(self, dots):
        """All that was acknowledged is there, and the rest is not garbage."""
        found = self.data.read_bytes()
        expected = b"".join(number.to_bytes(4, "little") * (RECORD_BYTES // 4)
                            for number in range(len(dots) + 1))
        self.assertGreaterEqual(len(dots), 4)
        self.assertGreaterEqual(len(found), len(dots) * RECORD_BYTES)
        self.assertTrue(expected.startswith(found))

    def expect_stopped(self, outcome, reason):
        status, dots, errors = outcome
        self.assertEqual(status, 0, errors)
        self.assertIn(f"stopped: {reason}", errors)
        self.expect_intact(dots)

    def expect_serves_on(self, server):
        self.assertEqual(support.run([PROGRAM, "sum"], SERVED),
                         (0, "45\n", ""))
        self.assertEqual(pathlib.Path("note").read_text(), "note")
        server.terminate()
        self.assertEqual(server.wait(support.TIMEOUT_SECONDS), 0)

    def test_disk_fills(self):
        self.expect_stopped(support.run([PROGRAM, "write", "data"],
                                        preexec_fn=disk_of(10_500)),
                            "File too large")

    def test_disk_of_server_fills(self):
        # The server's window of 256 KiB counts as a file.
        server = self.start_server(preexec_fn=disk_of(270_500))
        self.expect_stopped(support.run([PROGRAM, "write", "data"], SERVED),
                            "File too large")
        self.expect_serves_on(server)

    def test_memory_store_fills(self):
        self.expect_stopped(
            support.run([PROGRAM, "write", "data"], {
                "WARPSTACK_FS": "memory", "WARPSTACK_FS_EXPORT": "."}),
            "No space left on device")

    def test_disk_is_full_at_exit(self):
        pathlib.Path("full").symlink_to("/dev/full")
        for settings, message in [
            ({}, "some of what it wrote was lost"),
            ({"WARPSTACK_FS": "memory", "WARPSTACK_FS_EXPORT": "."},
             "WARPSTACK_FS_EXPORT: cannot write"),
            ({"WARPSTACK_FS": "memory", "WARPSTACK_STATS": "full"},
             "cannot write .*full"),
        ]:
            status, _, errors = support.run([PROGRAM, "leave", "full"],
                                            settings)
            if "WARPSTACK_STATS" not in settings:
                self.assertEqual(status, 1)
            self.assertRegex(errors, f"{message}.*: No space left on device")

    def test_server_is_killed_in_mid_write(self):
        server = self.start_server()
        writer = self.start_writer()
        server.kill()
        outcome = support.finish(writer)
        self.expect_stopped(outcome, "Input/output error")
        self.assertEqual(outcome[2].count("cannot use the file server"), 1)
        self.expect_serves_on(self.start_server())

    def test_client_is_killed_in_mid_write(self):
        server = self.start_server()

        def held():
            maps = pathlib.Path(f"/proc/{server.pid}/maps").read_text()
            return len(os.listdir(f"/proc/{server.pid}/fd")), "memfd:" in maps

        before = held()
        writer = self.start_writer()
        self.assertNotEqual(held(), before)
        writer.kill()
        status, dots, _ = support.finish(writer)
        self.assertEqual(status, -signal.SIGKILL)
        wait_until(lambda: held() == before)
        self.expect_intact(dots)
        self.expect_serves_on(server)

    def test_every_thread_overflows(self):
        for seed in range(6):
            status, output, errors = support.run([PROGRAM, "overflow"], {
                "GPUSIM_SEED": str(seed), "GPUSIM_WEAK_MEMORY": str(seed % 2)})
            self.assertIn(status, [1, -signal.SIGABRT], errors)
            self.assertEqual(output, "")
            self.assertEqual(errors.count("stack overflow"), 1, errors)
            self.assertRegex(errors, r"in function sumBelow.*\n.* at least "
                                     r"41943\d{4} bytes needed")
            self.assertEqual(pathlib.Path("note").read_text(), "note")

    def test_kernel_uses_a_bad_address(self):
        status, _, errors = support.run([PROGRAM, "crash"])
        self.assertIn(status, [1, -signal.SIGABRT], errors)
        self.assertIn("invalid 4-byte store at 0x40", errors)
        self.assertEqual(pathlib.Path("note").read_text(), "note")

    def test_exit_after_an_error_that_was_survived(self):
        # No thread is started that would cut the exit handlers short.
        status, output, errors = support.run([PROGRAM, "recover"])
        self.assertEqual(status, 7, errors)
        before, during = map(int, output.split())
        self.assertLessEqual(during, before)

    def test_exit_with_a_launch_in_flight(self):
        status, dots, errors = support.run([PROGRAM, "abandon"])
        # These stock runtimes free their state under the thread that launched.
        allowed = [7]
        if b"libomptarget" in pathlib.Path(PROGRAM).read_bytes():
            allowed += [-signal.SIGABRT, -signal.SIGSEGV]
        elif os.environ["SIMULATED_ARCH"].startswith("gfx"):
            allowed += [1]
        self.assertIn(status, allowed, errors)
        self.expect_intact(dots)


unittest.main(verbosity=2)
