#!/usr/bin/env bash
# usage: emit.sh OUTPUT COMMAND...
# Links a program and prints the amdgcn assembly of its own code. The linked code
# object is left in OUTPUT.hsaco.
set -euo pipefail
output=$1
shift
"$@" -save-temps=obj -o "$output"
mv "$output.xamdgcn-amdhsa.mkoffload.hsaco" "$output.hsaco"
cat "$output.xamdgcn-amdhsa.mkoffload.2.s"
