"""Makes a subject's tests weaker, by deleting assertions at random."""

import json
import random
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import java_text
from commands import MAVEN, Command
from projects import Project
from subjects import Subject

SEED = 0
SHARE_DELETED = 0.8

ASSERTION = re.compile(
    r"(?<=[;{}])\s*((?:Assert\w*\.)?assert(?:(?:Array|Not)?Equals|True|False|(?:Not)?Null|(?:Not)?Same|That)"
    r"\(([^;{}]*)\);)"
)
CALL = re.compile(r"(\w+)\s*\((\s*\))?")
QUERY = re.compile(r"(get|is|has|contains|to|as|equal|valueOf)\w*")
STEP = re.compile(r"(next|previous|poll|pop|remove|take|read)\w*")
CHANGE_OR_LAMBDA = re.compile(r"\+\+|--|->|[^=!<>]=[^=]")


def weakened(subject: Subject) -> Project:
    """The subject without some of its assertions. Its tests still pass."""
    folder, edits = subject.folder(), {}
    for file in sorted((folder / "src" / "test").rglob("*.java")):
        path, source = file.relative_to(folder).as_posix(), java_text.read(file)
        if (weaker := delete_assertions(source, random.Random(f"{SEED} {path}"))) != source:
            edits[path] = weaker
    draft = Project(subject, "weakened", edits)
    restored = json.loads(draft.result("restored.json", None, partial(restore_until_passing, draft)).read_text())
    return Project(subject, "weakened", {path: source for path, source in edits.items() if path not in restored})


def delete_assertions(source: str, chance: random.Random) -> str:
    for assertion in ASSERTION.finditer(java_text.code_only(source)):
        if seems_to_only_read(assertion[2]) and chance.random() < SHARE_DELETED:
            start, end = assertion.span(1)
            source = source[:start] + java_text.blank(source[start:end]) + source[end:]
    return source


def seems_to_only_read(code: str) -> bool:
    calls = CALL.findall(code)
    reads = all(QUERY.fullmatch(name) or (takes_nothing and not STEP.fullmatch(name)) for name, takes_nothing in calls)
    return reads and not CHANGE_OR_LAMBDA.search(code)


def restore_until_passing(draft: Project, folder: Path) -> str:
    """A getter may have an effect that a test needs. Undoes each file that a failure names, and lists those."""
    restored: set[str] = set()
    while failures := failures_of_build(folder):
        blamed = {path for path in draft.edits.keys() - restored if re.search(rf"\b{Path(path).name}:", failures)}
        if not blamed:
            sys.exit(f"{failures[-4000:]}\nthe tests fail in {folder}, and no weakened file is to blame")
        for path in blamed:
            shutil.copy(draft.subject.folder() / path, folder / path)
        restored |= blamed
    return json.dumps(sorted(restored))


def failures_of_build(folder: Path) -> str:
    """What Maven says from its first error on, if the build fails."""
    output = Command([*MAVEN, "test"], folder, statuses=(0, 1)).run().output
    return output[output.index("[ERROR]") :] if "[ERROR] Failed to execute goal" in output else ""
