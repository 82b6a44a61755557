"""PMD, looking for tests without an assertion: the one job that it shares with `check`."""

import xml.etree.ElementTree as ElementTree
from pathlib import Path

from commands import DOWNLOADS, MAVEN, Command
from subjects import POM, dependencies

LIBRARIES = ["net.sourceforge.pmd:pmd-cli:7.20.0", "net.sourceforge.pmd:pmd-java:7.20.0"]
RULE = "category/java/bestpractices.xml/UnitTestShouldIncludeAssert"


def words() -> list[str]:
    """The command, to be run in a project's root."""
    folder = DOWNLOADS / "pmd"
    if not (folder / "jars").is_file():
        folder.mkdir(parents=True, exist_ok=True)
        pom = POM.format(name="pmd", rest=f"<dependencies>{dependencies(LIBRARIES)}</dependencies>")
        (folder / "pom.xml").write_text(pom)
        Command([*MAVEN, "dependency:build-classpath", "-Dmdep.outputFile=jars"], folder).run()
    program = ["java", "--class-path", (folder / "jars").read_text(), "net.sourceforge.pmd.cli.PmdCli", "check"]
    work = ["--dir", "src/test/java", "--rulesets", RULE]
    return [*program, *work, "--no-cache", "--no-progress", "--no-fail-on-error", "--no-fail-on-violation"]


def flagged(project: Path) -> list[tuple[str, str]]:
    """The file and the name of each method that it flags. It knows the tests' libraries, as under Maven."""
    Command([*MAVEN, "test-compile", "dependency:build-classpath", "-Dmdep.outputFile=jars"], project).run()
    classes = f"target/classes:target/test-classes:{(project / 'jars').read_text()}"
    report = Command([*words(), "--aux-classpath", classes, "--format", "xml"], project).run().output
    files = ElementTree.fromstring(report).iterfind("{*}file")
    return sorted((file.attrib["name"], violation.attrib["method"]) for file in files for violation in file)
