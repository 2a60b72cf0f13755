"""Gathers the results, from xdist workers too, and closes the run with phasediff's reports."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Generator
from dataclasses import replace

import pytest

from phasediff.errors import PhasediffError
from phasediff.model import Result
from phasediff.plugin import options
from phasediff.plugin.collect import RESULT_ATTRIBUTE
from phasediff.plugin.project import the_project
from phasediff.run import Run
from phasediff.schedule import save_timings
from phasediff.summary import conclude
from phasediff.text import counted, printable

# Up to this many, pytest's own list of failed tests still names ours.
_MOST_LISTED = 10


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Closing(config))


class _Closing:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._project = the_project(config)
        self._reports = options.reports(config)
        self._results: dict[str, Result] = {}
        self._lost: set[str] = set()
        self._fuzz_failed = self._bootstrap_failed = False
        self._run: Run | None = None
        self._complaint = ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        data = getattr(report, RESULT_ATTRIBUTE, None)
        if data:
            self._results[report.nodeid] = Result.from_data(json.loads(data))
        elif report.failed and report.nodeid.startswith("fuzz::"):
            self._fuzz_failed = True
        elif report.failed and report.nodeid.endswith(".toml::bootstrap"):
            self._bootstrap_failed = True
        elif report.failed and any(
            report.nodeid.endswith(f"::{phase.name}") for phase in self._project.phases
        ):
            self._lost.add(report.nodeid)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        project = self._project
        nothing_ran = session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED
        if nothing_ran and not project.config.corpus:
            self._complaint = "no programs: set `corpus` in phasediff.toml, or name files to compare"
        if self._config.getoption("collectonly") or not (self._results or self._lost or project.shard):
            return
        self._run = self._conclude(session)
        save_timings(project.config, self._run.results)
        if nothing_ran and not project.programs and not self._complaint:
            session.exitstatus = pytest.ExitCode.OK
        if self._run.failures and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        try:
            self._reports.write(self._run)
        except (PhasediffError, OSError) as error:
            self._complaint = str(error)
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def _conclude(self, session: pytest.Session) -> Run:
        project = self._project
        counts = Counter(result.phase for result in self._results.values())
        phases = [phase for phase in project.phases if counts[phase.name] or not counts]
        complete = project.whole_corpus and all(count >= len(project.programs) for count in counts.values())
        run = conclude(
            project.config,
            phases,
            self._results.values(),
            project.ledger,
            shard=project.shard,
            whole_corpus=complete,
            programs=project.before_sharding,
        )
        # A report file is read without pytest's exit status, so it must say when it is not the whole story.
        failures = list(run.failures)
        if self._lost:
            failures.append(
                f"{counted(len(self._lost), 'item')} failed without a result, first {min(self._lost)}"
            )
        if self._bootstrap_failed:
            failures.append("the bootstrap failed; pytest's own report shows why")
        if self._fuzz_failed:
            failures.append("--fuzz found a failing program; pytest's own report shows it")
        if session.shouldstop or session.shouldfail or session.exitstatus == pytest.ExitCode.INTERRUPTED:
            failures.append("the run stopped early")
        return replace(run, failures=tuple(failures))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter
    ) -> Generator[None, object, object]:
        """Our failures are shown by cause, in place of pytest's section and line for each."""
        failed = terminalreporter.stats.get("failed", [])
        ours = [report for report in failed if hasattr(report, RESULT_ATTRIBUTE)]
        if ours:
            terminalreporter.stats["failed"] = [
                report for report in failed if not hasattr(report, RESULT_ATTRIBUTE)
            ]
        try:
            outcome = yield
        finally:
            if ours:
                terminalreporter.stats["failed"] = failed
        if self._run:
            terminalreporter.section("phasediff")
            terminalreporter.line(
                self._reports.text(self._run, self._project.config.project, terminalreporter.hasmarkup)
            )
        asked = self._reports.verbose or self._config.getoption("reportchars") != "fE"
        if terminalreporter.hasopt("f") and (len(ours) <= _MOST_LISTED or asked):
            for report in sorted(ours, key=lambda report: report.nodeid):
                name = self._config.cwd_relative_nodeid(report.nodeid)
                terminalreporter.line(f"FAILED {name} - {self._results[report.nodeid].verdict}", red=True)
        if self._complaint:
            terminalreporter.line(f"phasediff: error: {printable(self._complaint)}", red=True)
        return outcome
