"""libgomp must not hang if it fails between taking and filling a packet."""
import sys

import support

status, _, errors = support.run(sys.argv[1:], {
    "FAULT_LOG": "calls.log", "FAULT_CALL": "hsa_signal_create",
    "FAULT_COUNT": "2", "FAULT_STATUS": "4096", "FAULT_LASTS": "0"})
assert status == 1 and "Error creating the GCN sync signal" in errors, (
    status, errors)
