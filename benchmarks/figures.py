"""The cells of the accuracy tables, and a table with one column for each subject."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from statistics import mean

from commands import markdown_table


@dataclass(frozen=True)
class Share:
    part: int
    whole: int

    def __str__(self) -> str:
        return f"{self.part:,} of {self.whole:,}"


Rows = dict[str, int] | dict[str, float] | dict[str, Share] | dict[str, int | Share]
"""One subject's figures, by the heading of their row. Counts and shares add up over subjects; rates have a mean."""


def share_true(outcomes: Iterable[bool]) -> Share:
    listed = list(outcomes)
    return Share(sum(listed), len(listed))


def share_in(found: Set[object], wanted: Set[object]) -> Share:
    return share_true(item in found for item in wanted)


def table(columns: dict[str, Rows]) -> str:
    lines = [["", *columns, "All"]]
    for heading in next(iter(columns.values())):
        row = [column[heading] for column in columns.values()]
        lines.append([heading, *map(cell, row), overall(row)])
    return markdown_table(lines)


def cell(figure: float | Share) -> str:
    if isinstance(figure, Share):
        return str(figure)
    return f"{figure:,}" if isinstance(figure, int) else f"{figure:.1%}"


def overall(row: list[float | Share]) -> str:
    if numbers := [figure for figure in row if not isinstance(figure, Share)]:
        return cell(sum(numbers) if isinstance(numbers[0], int) else mean(numbers))
    shares = [figure for figure in row if isinstance(figure, Share)]
    total = Share(sum(share.part for share in shares), sum(share.whole for share in shares))
    return f"{total} ({total.part / total.whole:.1%})" if total.whole else str(total)
