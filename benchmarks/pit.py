"""Runs the mutation tester PIT, and reads its reports."""

import re
import sys
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from commands import MAVEN, Command
from projects import Project
from subjects import Subject

# The kind of fault of `prove` that is like a mutator's, by a part of the mutator's name.
KINDS = {
    "MemberVariable": "skip",
    "VoidMethodCall": "skip",
    "RemoveConditional": "condition",
    "ConditionalsBoundary": "boundary",
    "Return": "return",
    "Math": "arithmetic",
    "Increments": "arithmetic",
    "InvertNegs": "arithmetic",
}
INITIALIZERS = ["<init>", "<clinit>"]


@dataclass(frozen=True, order=True)
class Edit:
    """What a mutant does to the source. Mutants share one where the compiler copies code, or a line repeats it."""

    path: str
    line: int
    description: str
    kind: str
    owner: str
    method: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.description}"

    @property
    def is_removal(self) -> bool:
        """Whether it removes a field write or a void call, outside constructors and initializers."""
        return self.kind == "skip" and self.method not in INITIALIZERS


@dataclass(frozen=True)
class Mutant:
    edit: Edit
    status: str
    killers: frozenset[str]
    passers: frozenset[str]
    """Only a full matrix names killers and passers, and not for a mutant that ran out of time or memory."""

    @property
    def killed(self) -> bool:
        return self.status in {"KILLED", "TIMED_OUT", "MEMORY_ERROR"}

    @property
    def survived(self) -> bool:
        return self.status == "SURVIVED"


def survivors(mutants: list[Mutant]) -> set[Edit]:
    """The edits that some test runs, and none kills."""
    return {mutant.edit for mutant in mutants if mutant.survived} - {mutant.edit for mutant in mutants if mutant.killed}


def full_matrix(subject: Subject) -> Path:
    """The report of every mutant against every test that runs it. This can take an hour."""
    settings = full_matrix_settings(subject)
    return Project(subject).result("matrix.xml", settings, partial(run, subject, settings))


def full_matrix_settings(subject: Subject) -> dict[str, str]:
    return {
        "mutators": "DEFAULTS,EXPERIMENTAL_MEMBER_VARIABLE",
        "targetClasses": ",".join(f"{subject.package}.{classes}" for classes in subject.mutate),
        "fullMutationMatrix": "true",
    }


def try_removals(project: Project, removals: set[Edit]) -> list[Mutant]:
    """Tries these removals, and as few others as PIT's filters allow. Each stops at its first killer."""
    if not removals:
        return []
    classes, methods = {edit.owner for edit in removals}, {edit.method for edit in removals}
    neighbours = {mutant.edit for mutant in read(full_matrix(project.subject)) if mutant.edit.owner in classes}
    settings = {
        "mutators": "EXPERIMENTAL_MEMBER_VARIABLE,VOID_METHOD_CALLS",
        "targetClasses": ",".join(sorted(classes)),
        "excludedMethods": ",".join(sorted({edit.method for edit in neighbours}.union(INITIALIZERS) - methods)),
    }
    report = project.result("removals.xml", settings, partial(run, project.subject, settings))
    if untried := removals - {mutant.edit for mutant in read(report)}:
        sys.exit(f"{report} lacks {min(untried)}")
    return read(report)


def run(subject: Subject, settings: dict[str, str], folder: Path) -> str:
    settings = settings | {"targetTests": f"{subject.package}.*", "threads": "2", "outputFormats": "XML"}
    options = [f"-D{name}={value}" for name, value in settings.items()]
    Command([*MAVEN, "test-compile", "org.pitest:pitest-maven:mutationCoverage", *options], folder).run()
    return (folder / "target" / "pit-reports" / "mutations.xml").read_text(encoding="utf-8")


@cache
def read(report: Path) -> list[Mutant]:
    return [mutant(element) for element in ElementTree.parse(report).getroot()]


def mutant(element: ElementTree.Element) -> Mutant:
    text = {child.tag: child.text or "" for child in element}
    package = text["mutatedClass"].split(".")[:-1]
    edit = Edit(
        path="/".join(["src/main/java", *package, text["sourceFile"]]),
        line=int(text["lineNumber"]),
        description=text["description"],
        kind=next(kind for part, kind in KINDS.items() if part in text["mutator"]),
        owner=text["mutatedClass"],
        method=text["mutatedMethod"],
    )
    killers, passers = (test_ids(text.get(tag, "").split("|")) for tag in ["killingTests", "succeedingTests"])
    return Mutant(edit, element.attrib["status"], killers, passers)


def test_ids(names: Iterable[str]) -> frozenset[str]:
    return frozenset(test_id(name) for name in names if name)


@cache
def test_id(name: str) -> str:
    """`pkg.Class#method`, from the name that PIT gives a test of JUnit 3 or 4, or a path of Jupiter's."""
    if old := re.search(r"\.(?P<method>\w+)(\[.*\])?\((?P<owner>[\w.$]+)\)$", name):
        return f"{old['owner']}#{old['method']}"
    segments = re.findall(r"\[([a-z-]+):([\w.$]+)", name)
    classes = [value for kind, value in segments if kind.endswith("class")]
    methods = [value for kind, value in segments if kind in {"method", "test-template", "test-factory"}]
    if not classes or not methods:
        sys.exit(f"PIT names a test in an unknown way: {name}")
    return f"{'$'.join(classes)}#{methods[0]}"
