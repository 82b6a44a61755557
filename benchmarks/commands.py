"""Runs programs, and measures their time and memory."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
DOWNLOADS = REPOSITORY / "benchmarks" / "downloads"
MAVEN = ["mvn", "--batch-mode", "--quiet"]

Words = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    seconds: float
    mebibytes: float
    """The peak resident size of the largest single process."""
    output: str


@dataclass(frozen=True)
class Command:
    words: Words
    folder: Path
    cores: int | None = None
    """Confines the command to this many cores."""
    statuses: tuple[int, ...] = (0,)
    """The exit statuses that mean that it did its job."""
    before: Callable[[], None] = lambda: None

    def run(self) -> Usage:
        self.before()
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen([*self._pinning(), *self.words], cwd=self.folder, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            printed = output.read().decode(errors="replace")
            if process.returncode not in self.statuses:
                said = printed[-2000:] + errors.read().decode(errors="replace")[-2000:]
                sys.exit(f"{said}\n{shlex.join(map(str, self.words))} ended with {process.returncode} in {self.folder}")
        return Usage(seconds, usage.ru_maxrss / 1024, printed)

    def _pinning(self) -> list[str]:
        if self.cores is None:
            return []
        available = sorted(os.sched_getaffinity(0))
        if len(available) < self.cores:
            sys.exit(f"this benchmark needs {self.cores} cores")
        return ["taskset", "--cpu-list", ",".join(map(str, available[: self.cores]))]


def compare(commands: Sequence[Command], runs: int) -> list[Usage]:
    """The median time and the greatest memory of each command. They take turns, so drift falls on all alike."""
    rounds = [[command.run() for command in commands] for _ in range(runs)]
    return [
        Usage(statistics.median(run.seconds for run in own), max(run.mebibytes for run in own), own[-1].output)
        for own in zip(*rounds, strict=True)
    ]


def build() -> Path:
    """Builds the release executable and the helpers of the benchmarks, and returns the executable."""
    progress("building assertgap")
    Command(["cargo", "build", "--release", "--locked", "--bins", "--examples"], REPOSITORY).run()
    return REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "assertgap"


def git(folder: Path, *words: str) -> None:
    settings = ["-c", "user.name=benchmarks", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    Command(["git", *settings, *words], folder).run()


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
