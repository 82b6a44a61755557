"""Large trees of real code: renamed copies of two subjects, as the modules of one Maven build."""

import shutil
from pathlib import Path

from commands import DOWNLOADS, git, progress
from subjects import POM, SUBJECTS

# Together about 110,000 lines, with tests in JUnit 3, 4 and 5.
PARTS = [SUBJECTS["cli"], SUBJECTS["collections"]]


def tree(copies: int) -> Path:
    """A git repository with everything committed."""
    folder = DOWNLOADS / f"monorepo-{copies}"
    if (folder / ".git" / "complete").is_file():
        git(folder, "reset", "--hard")
        return folder
    progress(f"writing {folder.name}")
    shutil.rmtree(folder, ignore_errors=True)
    modules = ""
    for copy in range(copies):
        for part in PARTS:
            module = folder / f"{part.name}{copy}"
            _copy_renamed(part.folder(), module, part.package, f"copy{copy}.{part.name}")
            (module / "pom.xml").write_text(POM.format(name=module.name, rest=""))
            modules += f"<module>{module.name}</module>"
    rest = f"<packaging>pom</packaging><modules>{modules}</modules>"
    (folder / "pom.xml").write_text(POM.format(name=folder.name, rest=rest))
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "--no-verify", "--message", "Add the copies")
    (folder / ".git" / "complete").touch()
    return folder


def lines(folder: Path) -> int:
    return sum(file.read_bytes().count(b"\n") for file in folder.rglob("*.java"))


def stage_one_edit(folder: Path) -> None:
    """Adds a test with no assertion to one class, so that the check has something to find."""
    file = folder / "cli0/src/test/java/copy0/cli/OptionsTest.java"
    body = file.read_bytes().rstrip().removesuffix(b"}")
    file.write_bytes(body + b'    @Test void addsOnly() { new Options().addOption("a", "all"); }\n}\n')
    git(folder, "add", str(file))


def _copy_renamed(project: Path, module: Path, old: str, new: str) -> None:
    for file in (project / "src").rglob("*.java"):
        copy = module / file.relative_to(project).as_posix().replace(old.replace(".", "/"), new.replace(".", "/"))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
