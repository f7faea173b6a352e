"""Keeps one compile command for each file named on standard input.

Prints the files that have one, for clang-tidy.
"""
import json
import os
import re
import sys


def main(source: str, destination: str) -> None:
    wanted = {os.path.realpath(line.strip()) for line in sys.stdin}
    chosen: dict[str, dict[str, str]] = {}
    with open(source, encoding="utf-8") as commands:
        for command in json.load(commands):
            if os.path.realpath(command["file"]) in wanted:
                # Clang cannot read the header that GCC has precompiled.
                command["command"] = re.sub(
                    r" -fpch-preprocess| -include \S*cmake_pch\.hxx", "",
                    command["command"])
                chosen.setdefault(command["file"], command)
    with open(destination, "w", encoding="utf-8") as commands:
        json.dump(list(chosen.values()), commands)
    for path in chosen:
        print(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
