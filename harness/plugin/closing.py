"""Gathers the results, from xdist workers too, and closes the run with phasediff's reports."""

from __future__ import annotations

import json
from collections.abc import Generator
from dataclasses import replace
from typing import Any

import pytest

from phasediff.config.load import absolute
from phasediff.errors import PhasediffError
from phasediff.model import Program, Result, Verdict
from phasediff.plugin import options
from phasediff.plugin.collect import COMPILERS, GATES, PASSED, RESULT_ATTRIBUTE
from phasediff.plugin.project import the_project
from phasediff.suite.gates import failed_phases
from phasediff.suite.last_run import save_last_run
from phasediff.suite.porting import with_needs
from phasediff.suite.run import Run
from phasediff.suite.schedule import save_timings
from phasediff.suite.summary import conclude
from phasediff.text import counted, printable

# Up to this many, pytest's own list of failed tests still names ours.
_MOST_LISTED = 10


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Closing(config))


class _Closing:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._project = the_project(config)
        self._reports = options.reports(config)
        self._results: list[tuple[str, Result]] = []  # each with the id of its test
        self._compilers: dict[str, str] = {}
        self._other_failures: set[str] = set()  # the ids of the tests that failed without a result
        self._run: Run | None = None
        self._complaint = ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if data := getattr(report, RESULT_ATTRIBUTE, None):
            result = Result.from_data(json.loads(data))
            if result.reproduce and hasattr(report, "node"):
                result = replace(result, reproduce=self._reproduce_here(result))
            self._results.append((report.nodeid, result))
        elif report.failed:
            self._other_failures.add(report.nodeid)

    def _reproduce_here(self, result: Result) -> str:
        """A worker's own command may name paths of another machine."""
        from phasediff.compare.judge import reproduce_command

        config = self._project.config
        program = Program(absolute(config.project, result.file), result.file)
        return reproduce_command(config, program, config.phase(result.phase))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._compilers |= json.loads(getattr(node, "workeroutput", {}).get(COMPILERS, "{}"))

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        project = self._project
        nothing_ran = session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED
        if nothing_ran and not project.config.corpus:
            self._complaint = "no programs: set `corpus` in phasediff.toml, or name files to compare"
        if self._config.getoption("collectonly") or not (self._results or self._lost() or project.shard):
            return
        self._run = self._conclude(session)
        save_timings(project.config, self._run.results)
        if session.exitstatus != pytest.ExitCode.INTERRUPTED:
            self._run = with_needs(project.config, self._run)
        self._run = save_last_run(project.config, self._run)
        if hasattr(self._config, "cache"):
            _remember(self._config.cache, self._run)
        self._add_to_junit(self._run)
        if nothing_ran and not project.programs and not self._complaint:
            session.exitstatus = pytest.ExitCode.OK
        if self._run.failures and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        try:
            self._reports.write(self._run)
        except (PhasediffError, OSError) as error:
            self._complaint = str(error)
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def _lost(self) -> list[str]:
        endings = tuple(f"::{phase.name}" for phase in self._project.phases)
        return [
            name for name in self._other_failures if name.endswith(endings) and not name.startswith("fuzz::")
        ]

    def _conclude(self, session: pytest.Session) -> Run:
        project = self._project
        results = [result for _, result in self._results]
        ran = {result.phase for result in results}
        run = conclude(
            project.config,
            [phase for phase in project.phases if phase.name in ran or not ran],
            results,
            project.ledger,
            shard=project.shard,
            whole_corpus=project.whole_corpus and bool(project.config.corpus) and not project.named_files,
            programs=sorted({*project.before_sharding, *project.named_files.values()}, key=lambda p: p.name),
            compilers=self._compilers | project.compiler_digests() if self._reports.json else None,
        )
        # A report file is read without pytest's exit status, so it must say when it is not the whole story.
        failures = list(run.failures)
        passed = {(result.file, result.phase) for result in results if result.verdict.passes}
        failures += dict.fromkeys(
            f"{result.phase}: {result.summary}"
            for result in run.results
            if result.verdict is Verdict.ERROR and (result.file, result.phase) in passed
        )
        if lost := self._lost():
            failures.append(f"{counted(len(lost), 'item')} failed without a result, first {min(lost)}")
        if any(name.endswith("::bootstrap") for name in self._other_failures):
            failures.append("the bootstrap failed; pytest's own report shows why")
        if any(name.startswith("fuzz::") for name in self._other_failures):
            failures.append("--fuzz found a failing program; pytest's own report shows it")
        if session.shouldstop or session.shouldfail or session.exitstatus == pytest.ExitCode.INTERRUPTED:
            failures.append("the run stopped early")
        return replace(run, failures=tuple(failures))

    def _add_to_junit(self, run: Run) -> None:
        """Or `--junitxml` would show a run that failed only a gate as all green."""
        from _pytest.junitxml import xml_key

        if run.failures and (junit := self._config.stash.get(xml_key, None)):
            text, place = printable("\n".join(run.failures)), ("phasediff", None, "gates")
            junit.pytest_runtest_logreport(
                pytest.TestReport("phasediff::gates", place, {}, "failed", text, "call")
            )

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter
    ) -> Generator[None, object, object]:
        """Our failures are shown by cause, in place of pytest's section and line for each."""
        failed = terminalreporter.stats.get("failed", [])
        verdicts = {name: each.verdict for name, each in self._results if not each.verdict.passes}
        # pytest may fail an item whose comparison passed, as under a strict xfail, and then says why itself.
        ours = {each for each in failed if hasattr(each, RESULT_ATTRIBUTE) and each.nodeid in verdicts}
        if ours:
            terminalreporter.stats["failed"] = [each for each in failed if each not in ours]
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
            for nodeid in sorted({report.nodeid for report in ours}):
                name = self._config.cwd_relative_nodeid(nodeid)
                terminalreporter.line(f"FAILED {name} - {verdicts[nodeid]}", red=True)
        if self._complaint:
            terminalreporter.line(f"phasediff: error: {printable(self._complaint)}", red=True)
        return outcome


def _remember(cache: pytest.Cache, run: Run) -> None:
    passed = {f"{result.file}::{result.phase}": result.verdict.passes for result in run.results}
    cache.set(PASSED, cache.get(PASSED, {}) | passed)
    gated = run.gated
    cache.set(GATES, sorted(set(cache.get(GATES, [])) - set(gated.phases) | failed_phases(gated)))
