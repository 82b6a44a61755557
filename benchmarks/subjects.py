"""The real projects of corpus/subjects.toml, downloaded and laid out as Maven projects."""

import shutil
import tomllib
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from commands import DOWNLOADS, MAVEN, REPOSITORY, Command, git, progress

POM = """<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>benchmarks</groupId>
  <artifactId>{name}</artifactId>
  <version>0</version>
  {rest}
</project>
"""

BUILD = """<properties>
    <maven.compiler.release>8</maven.compiler.release>
    <maven.compiler.proc>none</maven.compiler.proc>
    <project.build.sourceEncoding>{encoding}</project.build.sourceEncoding>
    <!-- Some tests expect English, and an empty hosts file keeps all of them off the network. -->
    <argLine>-Duser.language=en -Duser.country=US -Duser.timezone=UTC -Djdk.net.hosts.file=local.hosts</argLine>
  </properties>
  <dependencies>{dependencies}</dependencies>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
    <plugin>
      <artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version>
      <configuration><excludes>{excludes}</excludes></configuration>
    </plugin>
    <plugin>
      <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.20.4</version>
      <dependencies>{pit_plugins}</dependencies>
    </plugin>
  </plugins></build>"""


@dataclass(frozen=True)
class Subject:
    name: str
    artifact: str
    package: str
    mutate: list[str]
    test_libraries: list[str]
    libraries: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    omit: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    not_tests: list[str] = field(default_factory=list)
    encoding: str = "UTF-8"

    @property
    def recipe(self) -> str:
        """All that decides what the project's folder holds."""
        return f"{self}\n{self._pom()}"

    def folder(self) -> Path:
        """Downloads the project, unless it is there and was made by the same recipe."""
        folder = DOWNLOADS / self.name
        stamp = folder / ".git" / "recipe"
        if not stamp.is_file() or stamp.read_text() != self.recipe:
            progress(f"downloading {self.artifact}")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            (folder / "pom.xml").write_text(self._pom())
            (folder / "local.hosts").write_text("127.0.0.1 localhost\n")
            extract(self.artifact, folder, "main")
            extract(self.artifact, folder, "test", self.omit, self.keep)
            # In a repository of its own, the project is out of reach of the rule that ignores the downloads.
            git(folder, "init")
            stamp.write_text(self.recipe)
        return folder

    def traced(self, tool: Path) -> Path:
        """The project's folder, with a trace that is newer than `tool`."""
        folder = self.folder()
        traces = list((folder / ".assertgap" / "trace").glob("*.trace"))
        if not traces or traces[0].stat().st_mtime < tool.stat().st_mtime:
            progress(f"tracing {self.name}")
            Command([tool, "trace"], folder).run()
        return folder

    def mutated_files(self) -> list[Path]:
        package = self.folder() / "src" / "main" / "java" / self.package.replace(".", "/")
        names = {file: ".".join(file.relative_to(package).with_suffix("").parts) for file in package.rglob("*.java")}
        return sorted(file for file, name in names.items() if matches(name, self.mutate))

    def _pom(self) -> str:
        uses_jupiter = any("jupiter" in library for library in self.test_libraries)
        rest = BUILD.format(
            encoding=self.encoding,
            dependencies=dependencies(self.libraries, "compile", self.without)
            + dependencies(self.test_libraries, "test", self.without),
            excludes="".join(f"<exclude>{files}</exclude>" for files in ["**/*$*", *self.not_tests]),
            pit_plugins=dependencies(["org.pitest:pitest-junit5-plugin:1.2.3"] if uses_jupiter else []),
        )
        return POM.format(name=self.name, rest=rest)


def extract(artifact: str, folder: Path, source_set: str, omit: Sequence[str] = (), keep: Sequence[str] = ()) -> None:
    """Unpacks the artifact's jar of `main` or `test` sources into the project."""
    classifier = "test-sources" if source_set == "test" else "sources"
    jars = folder / "target" / classifier
    wanted = f"-Dartifact={artifact}:jar:{classifier}"
    Command([*MAVEN, "dependency:copy", wanted, f"-DoutputDirectory={jars}"], folder).run()
    unwanted = ["*/", "META-INF/MANIFEST.MF", "META-INF/maven/*", "*module-info.java"]
    with zipfile.ZipFile(next(jars.iterdir())) as jar:
        for name in jar.namelist():
            if matches(name, unwanted) or (matches(name, omit) and not matches(name, keep)):
                continue
            is_java = name.endswith(".java")
            file = Path(jar.extract(name, folder / "src" / source_set / ("java" if is_java else "resources")))
            if is_java and source_set == "test":
                # PIT passes over a JUnit 3 class that has a suite(), and would then run fewer tests than Maven.
                file.write_bytes(file.read_bytes().replace(b" Test suite()", b" Test ignoredSuite()"))
    shutil.rmtree(jars)


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def dependencies(libraries: Sequence[str], scope: str = "compile", without: Sequence[str] = ()) -> str:
    exclusions = "".join(f"<exclusion>{coordinates(library)}</exclusion>" for library in without)
    rest = f"<scope>{scope}</scope><exclusions>{exclusions}</exclusions>"
    return "".join(f"<dependency>{coordinates(library)}{rest}</dependency>" for library in libraries)


def coordinates(library: str) -> str:
    parts = zip(["groupId", "artifactId", "version", "classifier"], library.split(":"), strict=False)
    return "".join(f"<{element}>{text}</{element}>" for element, text in parts)


SUBJECTS = {
    name: Subject(name, **{key.replace("-", "_"): value for key, value in table.items()})
    for name, table in tomllib.loads((REPOSITORY / "corpus" / "subjects.toml").read_text()).items()
}
