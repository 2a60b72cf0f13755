"""`pytest --fuzz N`: items that replay earlier failures, then items that each try a batch of programs."""

from __future__ import annotations

import random
import warnings
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from phasediff.errors import PhasediffError
from phasediff.plugin.items import marker_names
from phasediff.plugin.options import option
from phasediff.plugin.project import the_project
from phasediff.text import counted, printable

if TYPE_CHECKING:
    from phasediff.fuzz.batches import Batches

NODE = "fuzz"
_BATCH = 50
_BATCHES: pytest.StashKey[Batches] = pytest.StashKey()
# The seed and the saved failures, settled by the controller: every worker must collect the same items.
_PLAN = pytest.StashKey[dict[str, Any]]()
_TRIED = "phasediff programs tried"
_REFUSED = "phasediff programs refused"


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "fuzz: tries generated programs; made by --fuzz N")
    count = option(config, "fuzz")
    if count is None:
        return

    from hypothesis.errors import HypothesisSideeffectWarning

    from phasediff.fuzz.batches import Batches
    from phasediff.trial.witnesses import lacking_features, without_features

    project, worker = the_project(config), getattr(config, "workerinput", None)
    try:
        if count < 1:
            raise PhasediffError(f"--fuzz needs at least 1 program, not {count}")
        hazards, names = bool(option(config, "hazards")), option(config, "fuzz-source") or ()
        # Hypothesis warns of work done while pytest starts, but that is when to refuse a bad grammar.
        with warnings.catch_warnings(action="ignore", category=HypothesisSideeffectWarning):
            if worker:
                lacking = worker["phasediff_fuzz"]["lacking"]
            else:
                lacking = lacking_features(project.config, names, project.phases)
            followed = without_features(project.config, lacking)
            batches = Batches(followed, project.phases, project.ledger, names, hazards=hazards)
    except PhasediffError as error:
        raise pytest.UsageError(f"phasediff: {printable(str(error))}") from None
    config.stash[_BATCHES] = batches
    config.add_cleanup(batches.close)
    if worker:
        config.stash[_PLAN] = worker["phasediff_fuzz"]
    else:
        given = _given_seed(config)
        seed = random.randrange(10**6) if given is None else given
        # As in Hypothesis, a run with a seed depends on nothing in the example database.
        config.stash[_PLAN] = {"seed": seed, "database": given is None, "saved": batches.begin()}
        config.stash[_PLAN]["lacking"] = lacking


def _given_seed(config: pytest.Config) -> object:
    """Only a profile that is asked for derandomises: Hypothesis's own would make every CI job alike."""
    from hypothesis import settings

    for seed in (option(config, "fuzz-seed"), config.getoption("hypothesis_seed", None)):
        if seed is not None:
            return seed
    profile = config.getoption("hypothesis_profile", None)
    return 0 if profile and settings.get_profile(profile).derandomize else None


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    if _PLAN in node.config.stash:
        node.workerinput["phasediff_fuzz"] = node.config.stash[_PLAN]


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session) and report.passed and _PLAN in collector.config.stash:
        report.result.append(Fuzzing.from_parent(collector, name=NODE, nodeid=NODE))
    return report


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items.sort(key=lambda item: not item.nodeid.startswith(f"{NODE}::replay["))


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    if _PLAN in config.stash and not config.getoption("collectonly"):
        reports = [*terminalreporter.stats.get("passed", []), *terminalreporter.stats.get("failed", [])]
        counts = [dict(getattr(report, "user_properties", ())) for report in reports]
        tried, refused = (sum(each.get(name, 0) for each in counts) for name in (_TRIED, _REFUSED))
        seed = config.stash[_PLAN]["seed"]
        flag = "--fuzz-seed" if str(seed).isdigit() else "--hypothesis-seed"
        terminalreporter.line(f"phasediff: fuzzed {counted(tried, 'program')}; repeat with {flag} {seed}")
        if lacking := config.stash[_PLAN]["lacking"]:
            from phasediff.trial.witnesses import left_out

            terminalreporter.line(f"phasediff: {left_out(lacking)}")
        if refused > tried / 2:
            terminalreporter.line(
                f"phasediff: warning: both compilers refused {refused} of them in the first phase, "
                "so little was compared. Does fuzz.grammar describe their language?"
            )


class Fuzzing(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        plan, count = self.config.stash[_PLAN], option(self.config, "fuzz")
        for name in plan["saved"]:
            yield FuzzItem.from_parent(self, name=f"replay[{name}]", saved=name)
        workers = getattr(self.config, "workerinput", {}).get("workercount", 1)
        batches = min(count, workers * -(-count // (_BATCH * workers)))
        for index in range(batches):
            seed, share = f"{plan['seed']} {index}", len(range(index, count, batches))
            yield FuzzItem.from_parent(self, name=f"batch[{index}]", seed=seed, count=share, first=not index)


class FuzzItem(pytest.Item):
    """Replays the `saved` failure, or tries `count` new programs. The `first` tries Hypothesis's own too."""

    def __init__(
        self, *, saved: str = "", seed: str = "", count: int = 0, first: bool = False, **node: Any
    ) -> None:
        super().__init__(**node)
        self._saved, self._seed, self._count, self._first = saved, seed, count, first
        phases = the_project(self.config).phases
        for name in ("phasediff", "fuzz", *(name for phase in phases for name in marker_names(phase))):
            self.add_marker(name)

    def runtest(self) -> None:
        batches = self.config.stash[_BATCHES]
        if self._saved:
            complaint = batches.replay(self._saved)
        else:
            tried, complaint = self._run(batches)
            self.user_properties += [(_TRIED, tried), (_REFUSED, batches.refused)]
        if complaint:
            raise PhasediffError(complaint)
        if self._count and not tried:
            pytest.skip("no program of this batch could be judged")

    def _run(self, batches: Batches) -> tuple[int, str | None]:
        from hypothesis.statistics import collector, describe_statistics

        def note(statistics: Any) -> None:
            # Hypothesis's plugin shows this under --hypothesis-show-statistics.
            self.hypothesis_statistics = describe_statistics(statistics | {"nodeid": self.nodeid})

        with collector.with_value(note):  # type: ignore[arg-type]
            return batches.run(
                self._seed,
                self._count,
                recall=self._first,
                use_database=self.config.stash[_PLAN]["database"],
                decorate=lambda test: self.config.hook.pytest_phasediff_fuzz(test=test) or test,
            )

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, PhasediffError):
            return printable(str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, f"{NODE} {self.name}"
