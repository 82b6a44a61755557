"""The little that the measurements must know of Java source. Latin-1 keeps each byte, whatever the encoding."""

import re
from functools import cache
from pathlib import Path

COMMENT_OR_LITERAL = re.compile(r"""//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')""", re.DOTALL)


def read(file: Path) -> str:
    return file.read_bytes().decode("latin-1")


def write(file: Path, source: str) -> None:
    file.write_bytes(source.encode("latin-1"))


def blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def code_only(source: str) -> str:
    """The source with blanks for its comments and zeros for its quoted text, so that all else keeps its place."""
    return COMMENT_OR_LITERAL.sub(lambda found: "0" * len(found[1]) if found[1] else blank(found[0]), source)


@cache
def statement_numbers(file: Path) -> dict[int, int]:
    """A number for each line, which the lines of one statement share."""
    numbers, statement = {}, 0
    for line, code in enumerate(code_only(read(file)).split("\n"), start=1):
        numbers[line] = statement
        statement += code.rstrip().endswith((";", "{", "}"))
    return numbers
