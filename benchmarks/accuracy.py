#!/usr/bin/env python3
"""Measures assertgap against PIT and PMD, and prints the tables of docs/accuracy.md, which gives the method."""

import argparse
from pathlib import Path

from commands import build
from figures import table
from sections import SECTIONS, Trial
from subjects import SUBJECTS
from tool import Tool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; default: all")
    parser.add_argument("--subject", action="append", choices=SUBJECTS, help="use only this project; may repeat")
    parser.add_argument("--tool", type=Path, help="an assertgap; default: build a release")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if arguments.tool and not arguments.tool.is_file():
        parser.error(f"no such file: {arguments.tool}")
    tool = Tool(arguments.tool.resolve() if arguments.tool else build())
    trials = {name: Trial(SUBJECTS[name], tool) for name in arguments.subject or SUBJECTS}
    for name in arguments.names or SECTIONS:
        columns = {subject: SECTIONS[name](trial) for subject, trial in trials.items()}
        print(f"## {name}\n\n{table(columns)}\n", flush=True)


if __name__ == "__main__":
    main()
