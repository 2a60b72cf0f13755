"""One sample on disk, and the compiler calls made on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from phasediff.compare.controls import NEVER_STARTS
from phasediff.compare.engine import Engine
from phasediff.compare.symptoms import symptom
from phasediff.config.corpus import skip_reason
from phasediff.config.sample import BuildVariant, Refused, Runs, SameTree, Sample
from phasediff.config.settings import Phase
from phasediff.model import Cause, Outcome, Program, Result, SideName, Status, Verdict
from phasediff.text import excerpt
from phasediff.trial.failure import Blame, Failure, leading
from phasediff.trial.faults import Fault, find_fault, is_unsupported


class Attempt:
    def __init__(
        self, engine: Engine, sides: tuple[SideName, ...], sample: Sample, scratch: Path, cold: bool
    ) -> None:
        self._engine = engine
        self._language = engine.config.language
        self._sides = sides
        self._sample = sample
        self._scratch = scratch
        self._cold = cold
        self._program = self._write(sample, "program")
        self._outcomes: dict[tuple[SideName, str], Outcome] = {}
        self.calls = 0
        self.dumps: dict[str, bytes] = {}
        self.unsupported = False
        self.refused = False
        self.refusal = b""

    def compare_all(self, phases: Sequence[Phase]) -> list[Failure]:
        """Go on past a difference, but report a refusal or a crash only in the phase that first shows it."""
        failures = []
        reported: set[tuple[str, ...]] = set()
        phases = [phase for phase in phases if not self._skips(phase)]
        for index, phase in enumerate(phases):
            found = self.compare(phase)
            outcomes = {side: self.call(side, phase) for side in self._sides}
            troubles = tuple(map(self._trouble, outcomes.values()))
            if any(troubles) and troubles in reported:
                # The side that goes on can still give a wrong result.
                found = self._own_faults(phase, [side for side in outcomes if self._trouble(outcomes[side])])
            reported.add(troubles)
            failures += found
            if hung := [side for side in outcomes if outcomes[side].status is Status.TIMEOUT]:
                # The side that hangs would do so in every later phase; the other goes on alone.
                later = (self._own_faults(each, hung) for each in phases[index + 1 :])
                return failures + next(filter(None, later), [])
            if all(outcome.status is Status.REJECTED for outcome in outcomes.values()):
                self.refused = index == 0
                break
        return failures

    def compare(self, phase: Phase, rerun: bool = True) -> list[Failure]:
        """The result that the corpus would get, then what the expected result shows besides."""
        if self._skips(phase):
            return []
        called = {side: self.call(side, phase) for side in self._sides}
        result, *read = self._engine.examine(self._program, phase, self._cold, called, rerun)
        outcomes = dict(zip(self._sides, read, strict=True))
        self._outcomes.update({(side, phase.name): outcome for side, outcome in outcomes.items()})
        if result.verdict.passes and all(is_unsupported(self._language, outcome) for outcome in read):
            self.unsupported = True
            return []
        if self._fails_by_itself(*read):
            return []

        faults = {side: fault for side in self._sides if (fault := self._fault(side, phase))}
        failures = []
        if not result.verdict.passes:
            evidence = self._without_scratch([*result.evidence, *self._expectation(phase)])
            result = replace(result, evidence=evidence, reproduce="")
            apart = len(faults) == 2 and (len(set(faults.values())) == 2 or bool(result.differences))
            wrong: Blame | None = "both" if len(faults) == 2 else next(iter(faults), None)
            failures.append(Failure(result, leading(result.causes)[0], outcomes, wrong, apart=apart))
            if len(faults) < 2:
                return failures
        # The comparison names every crash, but cannot know what a valid program should have given.
        unnamed = {side: fault for side, fault in faults.items() if not fault.evident}
        if len(unnamed) == 2 and len({fault.title for fault in unnamed.values()}) == 1:
            return [*failures, self._failure(phase, unnamed["reference"], outcomes, "both")]
        return failures + [
            self._failure(phase, fault, outcomes, side) for side, fault in reversed(unnamed.items())
        ]

    def may_repeat(self, phase: Phase, failure: Failure) -> bool:
        """Most cuts of a program go wrong in a way that one call shows, which saves the second."""
        # The side that failed outright tells the most.
        for side, before in sorted(failure.outcomes.items(), key=lambda item: item[1].status is Status.OK):
            if self._skips(phase) or self._trouble(self.call(side, phase)) != self._trouble(before):
                return False
        return True

    def test_alone(self, phases: Sequence[Phase], variants: bool) -> list[Failure]:
        """The last phase does the work of all; the others are called only to place a failure."""
        phases = [phase for phase in phases if not self._skips(phase)]
        if not phases:
            return []
        last = phases[-1]
        failures = self.test(last)
        if failures and not failures[0].at_run_time:
            earlier = (failure for phase in phases for failure in self.test(phase))
            return [next((each for each in earlier if not each.is_error), failures[0])]
        if variants and not failures and last.call.execute and not self.unsupported:
            for variant in self._language.variants:
                failures += self.test_variant(last, variant)
        return failures

    def test(self, phase: Phase) -> list[Failure]:
        if self._skips(phase):
            return []
        if is_unsupported(self._language, self.call(self._sides[0], phase)):
            self.unsupported = True
            return []
        return self._own_faults(phase)

    def test_variant(self, phase: Phase, variant: BuildVariant) -> list[Failure]:
        """A variant is at fault where the ordinary build is not."""
        side = self._sides[0]
        if self._skips(phase) or not self.call(side, phase).executed or self._fault(side, phase):
            return []
        ordinary = self.call(side, phase)
        expected = self._sample.expected
        if not isinstance(expected, Runs):
            if ordinary.status is not Status.OK:
                return []
            expected = Runs(ordinary.stdout, ordinary.exit_code)
        outcome = self.call(side, phase, variant)
        fault = find_fault(self._language, phase, outcome, expected)
        if fault is None or self.lacks(side, variant, outcome):
            return []
        # Cutting text can make any program offend a sanitizer; only the generator vouches that it should not.
        fault = replace(fault, title=f"{variant.name} build: {fault.title}", evident=not variant.sanitizes)
        failure = self._failure(phase, fault, {side: outcome}, side)
        return [replace(failure, variant=variant.name, printed=ordinary.stdout)]

    def lacks(self, side: SideName, variant: BuildVariant, outcome: Outcome) -> bool:
        """Whether a variant's build failed only because it is not to be had."""
        if outcome.status in (Status.OK, Status.USAGE):
            return outcome.status is Status.USAGE
        return not variant.works_here(self._engine.config.side(side))

    def call(self, side: SideName, phase: Phase, variant: BuildVariant | None = None) -> Outcome:
        if variant:
            compiler = self._engine.config.side(side)
            call = variant.call(compiler.call(phase), compiler, self._scratch)
            # Under the old name, the side's own call for that phase would replace it.
            phase = replace(phase, name=f"{phase.name}-{variant.name}", call=call)
        if (side, phase.name) not in self._outcomes:
            outcome = self._engine.call(side, self._program, phase, self._cold)
            self._outcomes[side, phase.name] = outcome
            self.calls += 1
            if outcome.status is Status.OK and phase.format != "run":
                self.dumps.setdefault(phase.name, outcome.stdout)
            elif outcome.status is Status.REJECTED:
                self.refusal = self.refusal or outcome.stderr
        return self._outcomes[side, phase.name]

    def _fails_by_itself(self, reference: Outcome, candidate: Outcome) -> bool:
        """Nobody vouches for a program with no known answer: it may crash, or never end."""
        if self._sample.origin not in ("mutation", "command", "grammar") or reference.detail == NEVER_STARTS:
            return False
        endings = {(each.executed, each.status, each.detail) for each in (reference, candidate)}
        alike = len(endings) == 1 and reference.executed
        return alike and reference.status in (Status.CRASHED, Status.TIMEOUT)

    def _skips(self, phase: Phase) -> bool:
        return skip_reason(self._engine.config, self._program, phase) is not None

    def _trouble(self, outcome: Outcome) -> str:
        """Why the compiler did not get through the phase, in words that later phases would repeat."""
        if outcome.status is Status.OK or outcome.executed:
            return ""
        return f"{outcome.status} {symptom(outcome, self._language)}"

    def _own_faults(self, phase: Phase, but: Sequence[SideName] = ()) -> list[Failure]:
        faults = {side: self._fault(side, phase) for side in self._sides if side not in but}
        return [
            self._failure(phase, fault, {side: self.call(side, phase)}, side)
            for side, fault in faults.items()
            if fault
        ]

    def _fault(self, side: SideName, phase: Phase) -> Fault | None:
        expected, outcome = self._sample.expected, self.call(side, phase)
        if isinstance(expected, SameTree):
            is_tree = outcome.status is Status.OK and phase.name == self._language.tree_phase
            if is_tree or outcome.status is Status.REJECTED:
                return self._layout_fault(side, phase, expected)
        return find_fault(self._language, phase, outcome, expected)

    def _layout_fault(self, side: SideName, phase: Phase, expected: SameTree) -> Fault | None:
        outcome = self.call(side, phase)
        files = {**self._sample.files, self._sample.entry: expected.original}
        program = self._write(replace(self._sample, files=files), "original")
        original = self._engine.call(side, program, phase, self._cold)
        self.calls += 1
        if original.status is not Status.OK:
            return None  # the layout is not to blame
        if outcome.status is Status.REJECTED:
            return Fault(f"a new layout is refused: {expected.rewrite}")
        positions = self._language.position_pattern
        trees = {
            positions.sub(b"", each.stdout) if positions else each.stdout for each in (original, outcome)
        }
        return Fault(f"a new layout changes the tree: {expected.rewrite}") if len(trees) > 1 else None

    def _failure(
        self, phase: Phase, fault: Fault, outcomes: Mapping[SideName, Outcome], wrong: Blame | None
    ) -> Failure:
        cause = Cause(phase.name, fault.title)
        evidence = list(self._expectation(phase))
        for side, outcome in outcomes.items():
            if outcome.executed:
                evidence.append((f"{side}'s program printed", excerpt(outcome.stdout)))
            if outcome.stderr:
                evidence.append((f"{side} stderr", excerpt(outcome.stderr)))
        statuses = {side: outcome.status for side, outcome in outcomes.items()}
        result = Result(
            file=self._program.name,
            phase=phase.name,
            verdict=fault.verdict,
            summary=fault.title,
            causes=(cause,),
            differences=fault.differences,
            difference_count=len(fault.differences),
            evidence=self._without_scratch(evidence),
            reference_status=statuses.get("reference"),
            candidate_status=statuses.get("candidate"),
            size=len(self._sample.files[self._sample.entry]),
            seconds=sum(outcome.seconds for outcome in outcomes.values()),
        )
        blamed = None if fault.verdict is Verdict.ERROR else wrong
        return Failure(result, cause, outcomes, blamed, needs_expectation=not fault.evident)

    def _without_scratch(self, evidence: list[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        return tuple((heading, text.replace(f"{self._program.roots[0]}/", "")) for heading, text in evidence)

    def _expectation(self, phase: Phase) -> tuple[tuple[str, str], ...]:
        match self._sample.expected:
            case Runs(stdout=stdout) if phase.format == "run":
                return (("expected output", excerpt(stdout)),)
            case Refused(phase=name, error=error):
                return (("deliberate error", f"{error}, which {name} must report"),)
            case SameTree(original=original) if phase.name == self._language.tree_phase:
                return (("the layout before", excerpt(original, lines=30)),)
        return ()

    def _write(self, sample: Sample, directory: str) -> Program:
        root = self._scratch / directory
        return Program(sample.write(root), sample.entry, (root,))
