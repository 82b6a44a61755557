"""A subject with some edits, and the stored results of what was run on it."""

import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import java_text
from commands import DOWNLOADS, git, progress
from subjects import Subject


@dataclass(frozen=True)
class Project:
    subject: Subject
    state: str = "original"
    edits: dict[str, str] = field(default_factory=dict)
    """The new text of each edited file, by its path."""

    def copy(self) -> Path:
        """A fresh folder, so that no run sees the trace or the proof of another. It stays, to be looked at."""
        folder = DOWNLOADS / "copies" / f"{self.subject.name}-{self.state}"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.subject.folder() / "src", folder / "src")
        for name in ["pom.xml", "local.hosts"]:
            shutil.copy(self.subject.folder() / name, folder)
        for path, source in self.edits.items():
            java_text.write(folder / path, source)
        git(folder, "init")
        return folder

    def result_file(self, name: str, recipe: object) -> Path:
        """Where a result is kept. `recipe` is all that it depends on, besides the project."""
        digest = hashlib.sha256(json.dumps([self.subject.recipe, self.edits, recipe], sort_keys=True).encode())
        return DOWNLOADS / "results" / f"{self.subject.name}-{self.state}-{digest.hexdigest()[:12]}-{name}"

    def result(self, name: str, recipe: object, make: Callable[[Path], str]) -> Path:
        """The file of a result. If there is none yet, `make` works out its text in a fresh copy."""
        file = self.result_file(name, recipe)
        if not file.is_file():
            progress(f"{self.subject.name}, {self.state}: making {name}")
            text = make(self.copy())
            file.parent.mkdir(exist_ok=True)
            unfinished = file.with_suffix(".part")
            unfinished.write_text(text, encoding="utf-8")
            unfinished.replace(file)
        return file
