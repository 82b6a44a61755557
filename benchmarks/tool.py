"""What assertgap reports on a project, as its JSON. Each result is kept for the executable that gave it."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import java_text
from commands import Command
from projects import Project

Json = dict[str, Any]


@dataclass(frozen=True)
class Tool:
    executable: Path

    def from_source(self, project: Project) -> Json:
        return self._kept(project, "source.json", [], self._checks)

    def with_trace(self, project: Project) -> Json:
        def steps(folder: Path) -> Json:
            self._trace(folder)
            return self._checks(folder) | {command: self._json(folder, command) for command in ["coverage", "reduce"]}

        return self._kept(project, "trace.json", [], steps)

    def with_proof(self, project: Project, first: list[str], then: list[str]) -> Json:
        """The proof of all the files, and the tier before it, after the first files, and after all."""

        def steps(folder: Path) -> Json:
            self._trace(folder)
            tiers = {"no proof": self._json(folder, "reduce")}
            self._json(folder, "prove", *first)
            tiers["first proved"] = self._json(folder, "reduce")
            proof = self._json(folder, "prove", *first, *then)
            return tiers | {"prove": proof, "all proved": self._json(folder, "reduce")}

        return self._kept(project, "proof.json", [first, then], steps)

    def with_fixes(self, project: Project, files: list[str]) -> Json:
        """The proof of these production files, and the text of each test file that `fix` then edits."""

        def steps(folder: Path) -> Json:
            proof, fix = self._json(folder, "prove", *files), self._json(folder, "fix", *files)
            edits = {done["path"]: java_text.read(folder / done["path"]) for done in fix["fixes"]}
            return {"prove": proof, "fix": fix, "edits": edits}

        return self._kept(project, "fixes.json", files, steps)

    def study(self, project: Project, mutations: Path) -> Json:
        """With one random suite, since only the reductions of the whole suite are wanted."""

        def steps(folder: Path) -> Json:
            self._trace(folder)
            return self._json(folder, "study", "--suites", "1", "--mutations", str(mutations))

        return self._kept(project, "study.json", mutations.name, steps)

    def _checks(self, folder: Path) -> Json:
        return {"default": self._json(folder, "check"), "strict": self._json(folder, "check", "--strict")}

    def _trace(self, folder: Path) -> None:
        Command([self.executable, "trace"], folder).run()

    def _json(self, folder: Path, *words: str) -> Json:
        command = Command([self.executable, *words, "--format", "json"], folder, statuses=(0, 1))
        return dict(json.loads(command.run().output))

    def _kept(self, project: Project, name: str, arguments: object, steps: Callable[[Path], Json]) -> Json:
        file = project.result(name, [self._digest, arguments], lambda folder: json.dumps(steps(folder)))
        return dict(json.loads(file.read_text()))

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self.executable.read_bytes()).hexdigest()
