#!/usr/bin/env bash
# usage: fails.sh COMMAND...
# The command must start, and end in failure by itself. Stock runtimes end a
# failed program with exit() or with abort().

refuse() {
  echo "expected a failure, but the command $1" >&2
  exit 1
}

# `warpstack run` has no status of its own for a program that is missing.
for ((i = 1; i < $#; i++)); do
  [[ ${!i} == -- ]] || continue
  program=${*:i+1:1}
  [[ -x $(type -P -- "$program") ]] || refuse "could not be started"
  break
done

"$@"
case $? in
0) refuse "succeeded" ;;
124 | 137 | 143) refuse "timed out or was killed" ;;
125 | 126 | 127) refuse "could not be started" ;;
esac
