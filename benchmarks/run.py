#!/usr/bin/env python3
"""Runs the benchmarks, each beside its peer, and prints a table. docs/benchmarks.md gives the method."""

import argparse
import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import large_tree
import pmd
from commands import DOWNLOADS, MAVEN, REPOSITORY, Command, Usage, build, compare, git, markdown_table, progress
from subjects import SUBJECTS, Subject

PIT = ["org.pitest:pitest-maven:mutationCoverage", "-Dthreads=2", "-Dmutators=DEFAULTS,EXPERIMENTAL_MEMBER_VARIABLE"]
MARATHON_ROUNDS = 60_000_000


@dataclass(frozen=True)
class Bench:
    tool: Path
    runs: int
    subjects: list[Subject]

    def assertgap(self, folder: Path, *words: str | Path) -> Command:
        return Command([self.tool, *words], folder, statuses=(0, 1))

    def cold_check(self, folder: Path, cores: int | None = None) -> Command:
        def drop_cache() -> None:
            shutil.rmtree(folder / ".assertgap" / "cache", ignore_errors=True)

        return replace(self.assertgap(folder, "check", "--static"), cores=cores, before=drop_cache)

    def helper(self, name: str) -> Path:
        return self.tool.parent / "examples" / name

    def beside(self, case: str, ours: Command, peer_name: str, peer: Command) -> "Row":
        our_usage, peer_usage = compare([ours, peer], self.runs)
        return Row(case, our_usage, peer_name, peer_usage)


@dataclass(frozen=True)
class Row:
    case: str
    ours: Usage
    peer_name: str
    peer: Usage

    def cells(self) -> list[str]:
        ours, peer = ([f"{usage.seconds:.2f}", f"{usage.mebibytes:.0f}"] for usage in (self.ours, self.peer))
        return [self.case, *ours, self.peer_name, *peer, f"{self.ours.seconds / self.peer.seconds:.3g}"]


def check(bench: Bench) -> Iterator[Row]:
    for subject in bench.subjects:
        folder = subject.folder()
        yield bench.beside(subject.name, bench.cold_check(folder), "PMD 7.20", Command(pmd.words(), folder))


def trace(bench: Bench) -> Iterator[Row]:
    for subject in bench.subjects:
        folder = subject.traced(bench.tool)
        yield bench.beside(subject.name, bench.assertgap(folder, "trace"), "mvn test", maven_test(folder))


def marathon(bench: Bench) -> Iterator[Row]:
    folder = DOWNLOADS / "budget"
    shutil.copytree(REPOSITORY / "corpus" / "budget", folder, dirs_exist_ok=True)
    git(folder, "init")
    Command([*MAVEN, "test-compile", "dependency:build-classpath", "-Dmdep.outputFile=jars"], folder).run()
    classes = f"target/classes:target/test-classes:{(folder / 'jars').read_text()}"
    # Without Maven, the largest process is the test's own JVM.
    java = ["java", "-Xmx64m", f"-Drounds={MARATHON_ROUNDS}", "-cp", classes, "org.junit.runner.JUnitCore"]
    plain = Command([*java, "depot.Marathon"], folder)
    traced = Command([bench.tool, "trace", "--", *plain.words], folder)
    yield bench.beside(f"{MARATHON_ROUNDS:,} rounds", traced, "java", plain)


def fix(bench: Bench) -> Iterator[Row]:
    for subject in bench.subjects:
        folder = subject.traced(bench.tool)
        yield bench.beside(subject.name, bench.assertgap(folder, "fix", "--dry-run"), "mvn test", maven_test(folder))


def prove(bench: Bench) -> Iterator[Row]:
    for subject in bench.subjects:
        folder = subject.traced(bench.tool)
        again = bench.assertgap(folder, "prove", *subject.mutated_files())
        first = replace(again, before=partial(shutil.rmtree, folder / ".assertgap", ignore_errors=True))
        classes = ",".join(f"{subject.package}.{pattern}" for pattern in subject.mutate)
        pit = Command([*MAVEN, *PIT, f"-DtargetClasses={classes}", f"-DtargetTests={subject.package}.*"], folder)
        first_usage, again_usage, pit_usage = compare([first, again, pit], bench.runs)
        yield Row(subject.name, first_usage, "PIT 1.20", pit_usage)
        yield Row(f"{subject.name}, again", again_usage, "the first run", first_usage)


def prove_diff(bench: Bench) -> Iterator[Row]:
    for subject in bench.subjects:
        folder = subject.traced(bench.tool)
        git(folder, "add", "src", "pom.xml")
        git(folder, "commit", "--allow-empty", "--message=Start")
        edit = partial(edit_lines, *busiest_method(bench, subject))
        ours = replace(bench.assertgap(folder, "prove", "--diff", "HEAD"), before=edit)
        try:
            yield bench.beside(subject.name, ours, "mvn test", replace(maven_test(folder), before=edit))
        finally:
            git(folder, "checkout", "src")


def busiest_method(bench: Bench, subject: Subject) -> tuple[Path, set[int]]:
    """The file and the lines of the method with the most faults that some test runs."""
    proof = bench.assertgap(subject.folder(), "prove", *subject.mutated_files(), "--format", "json").run().output
    lines: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for fault in json.loads(proof)["faults"]:
        if fault["status"] != "not-run" and not fault["method"].startswith("<"):
            lines[fault["path"], fault["class"], fault["method"]].append(fault["line"])
    busiest = max(lines, key=lambda method: len(lines[method]))
    return subject.folder() / busiest[0], set(lines[busiest])


def edit_lines(file: Path, numbers: set[int]) -> None:
    """Adds a comment to each, so that the next run has to compile the file and to try their faults."""
    lines = enumerate(file.read_bytes().splitlines(keepends=True), start=1)
    file.write_bytes(b"".join(b"/**/" + line if number in numbers else line for number, line in lines))


def large(bench: Bench) -> Iterator[Row]:
    folder = large_tree.folder()
    case, ours = f"{large_tree.lines(folder):,} lines", bench.cold_check(folder, 2)
    yield bench.beside(case, ours, "PMD 7.20", Command(pmd.words(), folder, cores=2))
    yield bench.beside(case, ours, "tree-sitter alone", Command([bench.helper("parse-only"), "."], folder, cores=2))


def cores(bench: Bench) -> Iterator[Row]:
    folder = large_tree.folder()
    yield bench.beside("one core", bench.cold_check(folder, 1), "two cores", bench.cold_check(folder, 2))


def staged(bench: Bench) -> Iterator[Row]:
    edits = {"one edited test": large_tree.stage_one_edit, "one edited production class": large_tree.stage_a_field}
    for case, edit in edits.items():
        folder = large_tree.folder()
        # The cold check fills the cache before each edit, as the last commit would in a working copy.
        cold = replace(bench.cold_check(folder, 2), before=partial(reset, folder))
        hook = replace(bench.assertgap(folder, "check", "--staged"), cores=2, before=partial(edit, folder))
        cold_usage, ours = compare([cold, hook], bench.runs)
        if edit is large_tree.stage_one_edit and "makesOnly" not in ours.output:
            sys.exit("check --staged missed the edited test")
        yield Row(case, ours, "cold check", cold_usage)


def reset(folder: Path) -> None:
    git(folder, "reset", "--hard")
    shutil.rmtree(folder / ".assertgap" / "cache", ignore_errors=True)


def reduce(bench: Bench) -> Iterator[Row]:
    folder = DOWNLOADS / "large-trace"
    folder.mkdir(parents=True, exist_ok=True)
    real = [file for subject in bench.subjects for file in subject.traced(bench.tool).glob(".assertgap/trace/*.trace")]
    size = Command([bench.helper("large-trace"), "large.trace", *real], folder).run().output.strip()
    words = ["reduce", "--trace", "large.trace", "--format", "json", "--algorithm"]
    row = bench.beside(size, bench.assertgap(folder, *words, "ilp"), "HGS", bench.assertgap(folder, *words, "hgs"))
    ilp, hgs = json.loads(row.ours.output), json.loads(row.peer.output)
    proof = "optimal" if ilp["optimal"] else f"at least {ilp['bound']['value']:,.0f}"
    yield replace(
        row, case=f"{size}: keeps {len(ilp['kept']):,}, {proof}", peer_name=f"HGS: keeps {len(hgs['kept']):,}"
    )


def study(bench: Bench) -> Iterator[Row]:
    folder = SUBJECTS["cli"].traced(bench.tool)
    yield bench.beside("cli", bench.assertgap(folder, "study"), "mvn test", maven_test(folder))


BENCHMARKS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    benchmark.__name__.replace("_", "-"): benchmark
    for benchmark in [check, trace, marathon, prove, prove_diff, fix, large, cores, staged, reduce, study]
}


def maven_test(folder: Path) -> Command:
    return Command([*MAVEN, "test"], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=f"any of {', '.join(BENCHMARKS)}; default: all")
    parser.add_argument("--runs", type=int, default=3, help="how often to run each command; default: 3")
    parser.add_argument("--subject", action="append", choices=SUBJECTS, help="use only this project; may repeat")
    parser.add_argument("--tool", type=Path, help="an assertgap built with `--examples`; default: build a release")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    subjects = [SUBJECTS[name] for name in arguments.subject or SUBJECTS]
    bench = Bench(arguments.tool.resolve() if arguments.tool else build(), arguments.runs, subjects)
    table = [["Benchmark", "Case", "Seconds", "MiB", "Peer", "Peer's seconds", "Peer's MiB", "Time over peer's"]]
    for name in arguments.names or BENCHMARKS:
        for row in BENCHMARKS[name](bench):
            table.append([name, *row.cells()])
            progress(" | ".join(table[-1]))
    print(markdown_table(table))


if __name__ == "__main__":
    main()
