"""Sets what a finding of `check` claims against PIT's removal of the statement that it names."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import java_text
from pit import Edit, Mutant
from tool import Json


class Removals:
    """The mutants that remove a field write or a void call, by statement. Bytecode may put one on any of its lines."""

    def __init__(self, folder: Path, mutants: list[Mutant]) -> None:
        self._folder = folder
        self._by_statement: dict[tuple[str, int], list[Mutant]] = defaultdict(list)
        for mutant in mutants:
            if mutant.edit.kind == "skip":
                self._by_statement[self._statement(mutant.edit.path, mutant.edit.line)].append(mutant)

    def named(self, report: Json) -> set[Edit]:
        return {mutant.edit for _, mutants in self._claims(report) for mutant in mutants}

    def suite_passes(self, report: Json) -> dict[str, bool]:
        """For each statement that is reported: does the suite run it, and pass without it?"""
        return {
            str(mutants[0].edit): any(it.survived for it in mutants) and not any(it.killed for it in mutants)
            for _, mutants in self._claims(report)
        }

    def test_passes(self, report: Json) -> dict[str, bool]:
        """The same for the finding's own test. It needs a full matrix."""
        outcomes = {}
        for finding, mutants in self._claims(report):
            # A mutant removes every run of a statement, and one that hangs has no named killer.
            if not finding.get("partial") and all(it.killers or not it.killed for it in mutants):
                test = finding["test"]
                passes = any(test in it.passers for it in mutants) and not any(test in it.killers for it in mutants)
                outcomes[f"{mutants[0].edit}, in {test}"] = passes
        return outcomes

    def _claims(self, report: Json) -> Iterator[tuple[Json, list[Mutant]]]:
        for finding in report["findings"]:
            for place in [finding["call"]] if "call" in finding else finding.get("writes", []):
                candidates = self._by_statement.get(self._statement(place["path"], place["line"]), [])
                if mutants := [mutant for mutant in candidates if removes(mutant.edit, finding)]:
                    yield finding, mutants

    def _statement(self, path: str, line: int) -> tuple[str, int]:
        return path, java_text.statement_numbers(self._folder / path)[line]


def removes(edit: Edit, finding: Json) -> bool:
    """Whether the edit removes the finding's own write or call, and not another part of the statement."""
    member = (finding.get("field") or finding["method"]).rpartition(".")[2].lower()
    removed = edit.description.split()[-1].lower()
    changes_container = "field" in finding and removed.startswith("java/util/")
    return changes_container or removed.rpartition("::")[2] in {member, f"set{member}"}
