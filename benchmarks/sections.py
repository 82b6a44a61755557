"""Each table of docs/accuracy.md, as a function from a subject to its column."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import mean

import pit
import pmd
import weakening
from claims import Removals
from commands import progress
from figures import Rows, Share, share_in, share_true
from pit import Edit, Mutant
from projects import Project
from subjects import Subject
from tool import Json, Tool


@dataclass(frozen=True)
class Trial:
    """A subject, and what several sections need of it. Nothing is run until it is asked for."""

    subject: Subject
    tool: Tool

    @cached_property
    def original(self) -> Project:
        return Project(self.subject)

    @cached_property
    def weakened(self) -> Project:
        return weakening.weakened(self.subject)

    @cached_property
    def tests(self) -> set[str]:
        """Those that the build runs. The source also has disabled tests, and some that no runner finds."""
        return {it["id"] for it in self.tool.with_trace(self.original)["default"]["tests"] if it["evidence"] == "trace"}

    @cached_property
    def mutants(self) -> list[Mutant]:
        return pit.read(pit.full_matrix(self.subject))

    @cached_property
    def weakened_mutants(self) -> list[Mutant]:
        return pit.try_removals(self.weakened, self.caught_removals)

    @cached_property
    def caught_removals(self) -> set[Edit]:
        return {mutant.edit for mutant in self.mutants if mutant.edit.is_removal and mutant.killers}

    @cached_property
    def seeded_gaps(self) -> set[Edit]:
        return self.caught_removals & pit.survivors(self.weakened_mutants)

    @cached_property
    def mutated_files(self) -> list[str]:
        return sorted({mutant.edit.path for mutant in self.mutants})

    @cached_property
    def proved(self) -> Json:
        return self.tool.with_proof(self.original, self.mutated_files[::2], self.mutated_files[1::2])

    def checks(self, project: Project) -> dict[str, Json]:
        return {"from source": self.tool.from_source(project), "with a trace": self.tool.with_trace(project)}

    def removals(self, mutants: list[Mutant]) -> Removals:
        return Removals(self.subject.folder(), mutants)

    def flagged_by_pmd(self, project: Project) -> set[str]:
        """PMD flags a method, and that stands for each test that inherits it."""
        file = project.result("pmd.json", [pmd.LIBRARIES, pmd.RULE], lambda folder: json.dumps(pmd.flagged(folder)))
        methods = json.loads(file.read_text())
        tests = self.tool.from_source(project)["default"]["tests"]
        return self.tests & {test["id"] for test in tests if [test["path"], test["id"].partition("#")[2]] in methods}

    def tell(self, what: str, cases: Iterable[object]) -> None:
        for case in sorted(map(str, cases)):
            progress(f"{self.subject.name}: {what}: {case}")


def findings(trial: Trial) -> Rows:
    rows, judge = {}, trial.removals(trial.mutants)
    removable = {edit for edit in pit.survivors(trial.mutants) if edit.is_removal}
    for evidence, checks in trial.checks(trial.original).items():
        default, strict = judge.suite_passes(checks["default"]), judge.test_passes(checks["strict"])
        trial.tell(f"wrong {evidence}", (claim for claim, right in [*default.items(), *strict.items()] if not right))
        decided = {test["id"] for test in checks["default"]["tests"] if test["verdict"] != "unknown"}
        rows[f"Tests with a verdict, {evidence}"] = share_in(decided, trial.tests)
        rows[f"Right by default, {evidence}"] = share_true(default.values())
        rows[f"Right with `--strict`, {evidence}"] = share_true(strict.values())
        rows[f"Removable statements named, {evidence}"] = share_in(judge.named(checks["default"]), removable)
    return rows


def lines(trial: Trial) -> Rows:
    files = trial.tool.with_trace(trial.original)["coverage"]["files"]
    covered, checked, blind = (
        {(file["path"], line) for file in files for line in file[kind]} for kind in ["covered", "checked", "blind"]
    )

    def on(places: set[tuple[str, int]]) -> list[Mutant]:
        return [it for it in trial.mutants if (it.killed or it.survived) and (it.edit.path, it.edit.line) in places]

    trial.tell("killed on a blind line", (mutant.edit for mutant in on(blind) if mutant.killed))
    kinds = {"Covered": covered, "Checked": checked, "Covered, not checked": covered - checked, "Blind": blind}
    return {kind: share_true(mutant.survived for mutant in on(places)) for kind, places in kinds.items()}


def survivors(trial: Trial) -> Rows:
    mutated = {spot(mutant.edit) for mutant in trial.mutants}
    theirs = {spot(mutant.edit) for mutant in trial.mutants if mutant.survived}
    ours = surviving_spots(trial.proved["prove"]["faults"]) & mutated
    trial.tell("survives only in PIT", theirs - ours)
    trial.tell("survives only in prove", ours - theirs)
    return {
        "PIT's survivors that `prove` has": share_in(ours, theirs),
        "`prove`'s survivors that PIT has": share_in(theirs, ours),
    }


def seeded(trial: Trial) -> Rows:
    gaps, judge = trial.seeded_gaps, trial.removals(trial.weakened_mutants)

    def gaps_once_caught_by(tests: set[str]) -> Share:
        return share_in({mutant.edit for mutant in trial.mutants if mutant.killers & tests}, gaps)

    newly_flagged = trial.flagged_by_pmd(trial.weakened) - trial.flagged_by_pmd(trial.original)
    rows = {
        "Gaps that are field writes": share_true("member variable" in gap.description for gap in gaps),
        "PMD flags a test": gaps_once_caught_by(newly_flagged),
    }
    for evidence, checks in trial.checks(trial.weakened).items():
        report, before = checks["default"], trial.checks(trial.original)[evidence]["default"]
        claims = judge.suite_passes(report)
        trial.tell(f"wrong when weakened, {evidence}", (claim for claim, right in claims.items() if not right))
        rows[f"`check` flags a test, {evidence}"] = gaps_once_caught_by(with_new_findings(report, before))
        rows[f"`check` names the statement, {evidence}"] = share_in(judge.named(report), gaps)
        rows[f"Named statements that are right, {evidence}"] = share_true(claims.values())
    return rows


def fixes(trial: Trial) -> Rows:
    gaps = trial.seeded_gaps
    files = sorted({gap.path for gap in gaps})
    done: Json = trial.tool.with_fixes(trial.weakened, files) if files else {"prove": {"faults": []}, "edits": {}}
    faults = done["prove"]["faults"]
    surviving, blamed = surviving_spots(faults), surviving_spots(it for it in faults if it["cause"] == "assertion")
    fixed = Project(trial.subject, "fixed", trial.weakened.edits | done["edits"])
    closed = {mutant.edit for mutant in pit.try_removals(fixed, gaps) if mutant.status == "KILLED"}
    trial.tell("still open after fix", gaps - closed)
    return {
        "`prove` finds a survivor": share_true(spot(gap) in surviving for gap in gaps),
        "`prove` blames a missing assertion": share_true(spot(gap) in blamed for gap in gaps),
        "`fix` closes the gap": share_in(closed, gaps),
    }


def no_assertion(trial: Trial) -> Rows:
    killers = {test for mutant in trial.mutants for test in mutant.killers}
    runners = killers | {test for mutant in trial.mutants for test in mutant.passers}
    before, after = trial.tool.from_source(trial.original), trial.tool.from_source(trial.weakened)
    flags = {
        "PMD": trial.flagged_by_pmd(trial.original),
        "`check`": trial.tests & flagged(before["default"], "no-assertion"),
        "`check --strict`": trial.tests & flagged(before["strict"], "no-assertion"),
    }
    rows: dict[str, int | Share] = {}
    for tool, tests in flags.items():
        rows[f"Tests that {tool} flags"] = len(tests)
        rows[f"Flagged by {tool}, yet kill a mutant"] = share_in(killers, tests & runners)
    newly_flagged = trial.flagged_by_pmd(trial.weakened) - flags["PMD"]
    rows["Weakened: PMD's new tests that `check` flags"] = share_in(flagged(after["default"]), newly_flagged)
    rows["Weakened: the same with `--strict`"] = share_in(flagged(after["strict"]), newly_flagged)
    return rows


def tier(trial: Trial) -> Rows:
    reduced = trial.tool.with_trace(trial.original)["reduce"]
    return {"Tests removed": removed(reduced), "Kills lost": lost(reduced, trial.mutants)}


def proved_tier(trial: Trial) -> Rows:
    proved, unproved_files = trial.proved, trial.mutated_files[1::2]
    unseen = [mutant for mutant in trial.mutants if mutant.edit.path in unproved_files]
    return {
        "All files proved: tests removed": removed(proved["all proved"]),
        "All files proved: kills lost": lost(proved["all proved"], trial.mutants),
        "Half proved: tests removed": removed(proved["first proved"]),
        "Half proved: kills lost in the other half": lost(proved["first proved"], unseen),
        "No proof: kills lost in that same half": lost(proved["no proof"], unseen),
    }


SECTIONS: dict[str, Callable[[Trial], Rows]] = {
    section.__name__.replace("_", "-"): section
    for section in [findings, no_assertion, lines, survivors, seeded, fixes, tier, proved_tier]
}


def flagged(report: Json, rule: str | None = None) -> set[str]:
    return {finding["test"] for finding in report["findings"] if rule in {None, finding["rule"]}}


def with_new_findings(report: Json, before: Json) -> set[str]:
    now, then = ({(it["test"], it["rule"], it.get("field")) for it in each["findings"]} for each in [report, before])
    return {test for test, _, _ in now - then}


def spot(edit: Edit) -> tuple[str, int, str]:
    """The two tools word their faults differently, so they are compared by line and kind."""
    return edit.path, edit.line, edit.kind


def surviving_spots(faults: Iterable[Json]) -> set[tuple[str, int, str]]:
    return {(fault["path"], fault["line"], fault["kind"]) for fault in faults if fault["status"] == "survived"}


def removed(reduced: Json) -> float:
    return len(reduced["removed"]) / len(reduced["kept"] + reduced["removed"])


def lost(reduced: Json, mutants: list[Mutant]) -> float:
    """A killer that `reduce` does not list counts as removed, so a mismatch of names can only add to the loss."""
    kept = set(reduced["kept"])
    return mean(float(mutant.killers.isdisjoint(kept)) for mutant in mutants if mutant.killers)
