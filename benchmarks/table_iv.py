#!/usr/bin/env python3
"""Writes reports/table-iv.md: Chen et al.'s Table IV for the subjects, beside the paper's."""

import argparse
from pathlib import Path
from statistics import mean

import pit
from commands import REPOSITORY, build, markdown_table
from projects import Project
from subjects import SUBJECTS, Subject
from tool import Tool

MEASURES = ["size_reduction", "loss", "density"]
VARIANTS = ["lines", "lines,checked", "default"]

# Size reduction, loss and density, each under statements and then under statements and assertions.
PAPER = {
    "Confucius": [0.643, 0.548, 0.043, 0.045, 0.463, 0.565],
    "cors-filter": [0.597, 0.500, 0.059, 0.040, 0.581, 0.472],
    "cucumber-reporting": [0.863, 0.371, 0.201, 0.074, 3.224, 2.761],
    "exp4j": [0.838, 0.778, 0.078, 0.043, 0.445, 0.267],
    "jackson-core": [0.402, 0.327, 0.026, 0.019, 2.489, 2.257],
    "joss": [0.652, 0.559, 0.087, 0.047, 1.098, 0.697],
    "jsoup": [0.592, 0.511, 0.043, 0.023, 1.283, 0.811],
    "lambdaj": [0.600, 0.532, 0.044, 0.030, 0.937, 0.716],
    "raml-java-parser": [0.656, 0.599, 0.019, 0.022, 0.683, 0.861],
    "tamper": [0.516, 0.419, 0.018, 0.016, 1.438, 1.538],
}


def measure(tool: Tool, subject: Subject) -> list[float]:
    study = tool.study(Project(subject), pit.full_matrix(subject))
    rows = {row["keep"]: row for row in study["tables"]["reduction_comparison"]}
    return [rows[variant][name] for name in MEASURES for variant in VARIANTS]


def table(variants: list[str], rows: dict[str, list[float]]) -> str:
    heading = ["Project", *(f"{name} {variant}" for name in ["Size", "Loss", "Density"] for variant in variants)]
    rows = rows | {"**Mean**": [mean(column) for column in zip(*rows.values(), strict=True)]}
    return markdown_table([heading, *([name, *(f"{value:.3f}" for value in row)] for name, row in rows.items())])


def effects(title: str, rows: dict[str, list[float]], variants: int, variant: int) -> list[str]:
    """What a variant changes, against statements alone."""
    size, loss, density = (
        [(row[at], row[at + variant]) for row in rows.values()] for at in range(0, 3 * variants, variants)
    )
    given_up = mean(old - new for old, new in size)
    avoided = 1 - mean(new for _, new in loss) / mean(old for old, _ in loss)
    improved = [f"{sum(new < old for old, new in pairs)} of {len(rows)}" for pairs in (loss, density)]
    return [title, f"{given_up * 100:.1f} points", f"{avoided:.0%}", *improved]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, help="an assertgap; default: build a release")
    arguments = parser.parse_args()
    tool = Tool(arguments.tool.resolve() if arguments.tool else build())
    ours = {name: measure(tool, subject) for name, subject in SUBJECTS.items()}
    heading = ["Against S", "Size reduction given up", "Loss avoided", "Less loss in", "Less density in"]
    compared = [
        effects("S+A, the paper", PAPER, 2, 1),
        effects("S+A, here", ours, 3, 1),
        effects("D, here", ours, 3, 2),
    ]
    page = (REPOSITORY / "benchmarks" / "table-iv.template.md").read_text()
    page = page.format(
        ours=table(["S", "S+A", "D"], ours),
        paper=table(["S", "S+A"], PAPER),
        effects=markdown_table([heading, *compared]),
    )
    (REPOSITORY / "reports" / "table-iv.md").write_text(page)


if __name__ == "__main__":
    main()
