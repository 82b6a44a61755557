"""A large tree of real code: four modules of Apache Kafka, from their source jars. It is never compiled."""

import shutil
from pathlib import Path

from commands import DOWNLOADS, git, progress
from subjects import POM, extract

ARTIFACTS = [
    f"org.apache.kafka:{name}:3.9.0" for name in ["kafka-clients", "kafka-streams", "connect-runtime", "kafka-metadata"]
]


def folder() -> Path:
    """A git repository with everything committed."""
    tree = DOWNLOADS / "kafka"
    if (tree / ".git" / "complete").is_file():
        git(tree, "reset", "--hard")
        return tree
    progress("downloading Kafka")
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir(parents=True)
    (tree / "pom.xml").write_text(POM.format(name=tree.name, rest=""))
    for artifact in ARTIFACTS:
        extract(artifact, tree, "main")
        extract(artifact, tree, "test")
    git(tree, "init")
    git(tree, "add", ".")
    git(tree, "commit", "--no-verify", "--message", "Add the sources")
    (tree / ".git" / "complete").touch()
    return tree


def lines(tree: Path) -> int:
    return sum(file.read_bytes().count(b"\n") for file in tree.rglob("*.java"))


def stage_one_edit(tree: Path) -> None:
    """Adds a test with no assertion to one class, so that the check has something to find."""
    file = tree / "src/test/java/org/apache/kafka/common/UuidTest.java"
    body = file.read_bytes().rstrip().removesuffix(b"}")
    file.write_bytes(body + b"    @Test void makesOnly() { new Uuid(1, 2).toString(); }\n}\n")
    git(tree, "add", str(file))


def stage_a_field(tree: Path) -> None:
    """Adds a field to a production class that the tests of Kafka's consumer run."""
    file = tree / "src/main/java/org/apache/kafka/clients/consumer/internals/SubscriptionState.java"
    file.write_bytes(file.read_bytes().rstrip().removesuffix(b"}") + b"    private int added = 1;\n}\n")
    git(tree, "add", str(file))
