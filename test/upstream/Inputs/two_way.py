"""The lit format of test/upstream, where a test is named after a workaround.

Its RUN lines must pass. If the table names this suite's release and target,
they must also fail with the workaround off, with an output that matches the
test's `FAULT:` line. So a workaround that is no longer needed shows, as does a
fault in a release that the table leaves out.
"""
import os
import re

import lit.formats
import lit.Test

SWITCH = "WARPSTACK_NO_WORKAROUND"
# What a compiler does with an undefined value depends on where its memory
# lies, so a fault need not show in every run. The cured run gets one try.
TRIES = 5


class TwoWayTest(lit.formats.ShTest):
    def __init__(self, applying):
        super().__init__(execute_external=True)
        self.applying = applying

    def execute(self, test, lit_config):
        name = os.path.splitext(test.path_in_suite[-1])[0]
        cured = super().execute(test, lit_config)
        if name not in self.applying or cured.code.isFailure:
            return cured
        if cured.code is not lit.Test.PASS:
            may_skip = (test.config.unsupported
                        or not os.environ.get("WARPSTACK_TEST_STRICT"))
            return cured if may_skip else lit.Test.Result(
                lit.Test.FAIL, "The table names a toolchain that this skips.")

        with open(test.getSourcePath()) as source:
            fault = re.search(r"FAULT: (.*)", source.read())[1]
        for _ in range(TRIES):
            problem = self.why_no_fault(test, lit_config, name, fault)
            if not problem:
                return cured
        return lit.Test.Result(lit.Test.FAIL, problem)

    def why_no_fault(self, test, lit_config, name, fault):
        """Runs with the workaround off. Returns None if the fault shows."""
        test.config.environment[SWITCH] = name
        try:
            uncured = super().execute(test, lit_config)
        finally:
            del test.config.environment[SWITCH]
        if uncured.code is lit.Test.PASS:
            return "It passes with the workaround off."
        # What lit echoes of the commands is no evidence.
        output = re.sub(r"(?m)^(RUN: at line|\+ ).*", "", uncured.output)
        if not re.search(fault, output):
            return (f"With the workaround off it fails, but not with "
                    f"'{fault}':\n{uncured.output}")
        return None
