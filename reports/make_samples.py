#!/usr/bin/env python3
"""Remakes reports/samples from corpus/ledger. Source .ci/tools first: the screenshots need Playwright and Chromium."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import sync_playwright

REPOSITORY = Path(__file__).resolve().parent.parent
SAMPLES = REPOSITORY / "reports" / "samples"
CHECK_FORMATS = {
    "terminal": "check.txt",
    "line": "check.lines.txt",
    "json": "check.json",
    "sarif": "check.sarif",
    "github": "check.github.txt",
    "gitlab": "check.gitlab.json",
    "sonar": "check.sonar.json",
    "markdown": "check.md",
    "html": "check.html",
}
PROOF_FORMATS = {"terminal": "proof.txt", "markdown": "proof.md", "html": "proof.html"}


def assertgap(project: Path, *arguments: str) -> str:
    done = subprocess.run(
        [REPOSITORY / "target" / "debug" / "assertgap", *arguments], cwd=project, stdout=subprocess.PIPE, text=True
    )
    if done.returncode not in (0, 1):
        sys.exit(f"assertgap {arguments[0]} failed")
    return done.stdout


def report_options(formats: dict[str, str]) -> list[str]:
    return [f"--report={name}={SAMPLES / file}" for name, file in formats.items()]


def write_reports(project: Path) -> None:
    assertgap(project, "trace")
    assertgap(project, "prove", "--full", *report_options(PROOF_FORMATS))
    for command in ["coverage", "reduce", "study"]:
        (SAMPLES / f"{command}.txt").write_text(assertgap(project, command))
    (SAMPLES / "fix.patch").write_text(assertgap(project, "fix", "--dry-run"))
    assertgap(project, "check", *report_options(CHECK_FORMATS))


def take_screenshot(name: str, scheme: Literal["light", "dark"], keys: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 820}, color_scheme=scheme)
        page.goto((SAMPLES / "check.html").as_uri())
        for key in keys.split():
            page.keyboard.press(key, delay=100)
        page.screenshot(path=SAMPLES / f"{name}.png")


def main() -> None:
    subprocess.run(["cargo", "build", "--target-dir", "target"], cwd=REPOSITORY, check=True)
    SAMPLES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "ledger")
        shutil.copytree(REPOSITORY / "corpus" / "ledger", project, ignore=shutil.ignore_patterns("target", ".*"))
        write_reports(project)
    take_screenshot("overview", "light", "")
    take_screenshot("findings", "light", "2")
    take_screenshot("source", "dark", "j Enter")


if __name__ == "__main__":
    main()
