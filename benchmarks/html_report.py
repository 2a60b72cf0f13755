"""Size and speed of the reports at 5,000 programs: `python benchmarks/html_report.py REPORT.json`.

The programs of a real `--json` report are repeated under new names. Needs `chromium` on PATH.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, groupby, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from phasediff.reports.data import load_run
from phasediff.reports.html import to_html
from phasediff.reports.terminal import render
from phasediff.suite.run import Run

PROGRAMS = 5000
# Resolves once the frame that follows an action has been drawn.
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def enlarged(run: Run) -> Run:
    programs = [list(results) for _, results in groupby(run.results, key=lambda result: result.file)]
    results = [
        replace(result, file=f"{number:04}/{result.file}")
        for number, program in enumerate(islice(cycle(programs), PROGRAMS))
        for result in program
    ]
    return replace(run, results=tuple(results))


def measure(label: str, *steps: Callable[[], object], cpu: Callable[[], float] = time.process_time) -> None:
    start, cpu_start = time.perf_counter(), cpu()
    for step in steps:
        step()
    print(f"{label:<24}{time.perf_counter() - start:>8.2f} s{cpu() - cpu_start:>8.2f} s of CPU")


def main(report: Path, file: Path) -> None:
    run = enlarged(load_run(report))
    failures = sum(not result.verdict.passes for result in run.results)
    print(f"{PROGRAMS:,} programs, {len(run.results):,} results, {failures:,} failing")
    measure("terminal report", lambda: render(run))
    measure("write the page", lambda: file.write_text(to_html(run), encoding="utf-8"))
    print(f"{'size of the page':<24}{file.stat().st_size / 1e6:>8.1f} MB")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        # Moving to a file starts a new renderer process; do that before its clock is read.
        page.goto(file.parent.as_uri())
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def renderer_cpu() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(float(metric["value"]) for metric in metrics if metric["name"] == "ProcessTime")

        for label, action in {
            "open it": lambda: page.goto(file.as_uri()),
            "filter by verdict": lambda: page.select_option("#verdict", "failing"),
            "turn a page": lambda: page.dispatch_event("#next", "click"),
            "filter by name": lambda: page.fill("#name", "49"),
            "open a result": lambda: page.dispatch_event("#matrix button.diverge", "click"),
        }.items():
            measure(label, action, lambda: page.evaluate(PAINTED), cpu=renderer_cpu)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]), Path(directory, "report.html"))
