"""What the `phasediff` fixture gives a user's own test."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from pathlib import Path

import pytest

from phasediff.compare.engine import Engine
from phasediff.errors import PhasediffError
from phasediff.model import Program, Result, Verdict

Modules = Mapping[str, str | bytes] | None


class Snippets:
    """Sources reach the compilers byte for byte. Each gets a directory of its own, which is a module root."""

    def __init__(self, engine: Engine, directory: Path) -> None:
        self._engine = engine
        self._directory = directory

    def compare(self, source: str | bytes, phase: str, modules: Modules = None) -> Result:
        """The result, whatever its verdict. `modules` maps file names to the texts that `source` imports."""
        return self._engine.compare(self._write(source, modules), self._engine.config.phase(phase))

    def assert_agree(self, source: str | bytes, *phases: str, modules: Modules = None) -> list[Result]:
        """Fail unless both compilers accept the snippet alike, in these phases or in all."""
        __tracebackhide__ = True
        return self._assert(Verdict.AGREE, source, phases, modules)

    def assert_both_reject(self, source: str | bytes, *phases: str, modules: Modules = None) -> list[Result]:
        """Fail unless both compilers refuse the snippet alike, in these phases or in all."""
        __tracebackhide__ = True
        return self._assert(Verdict.BOTH_REJECT, source, phases, modules)

    def _assert(
        self, wanted: Verdict, source: str | bytes, phases: tuple[str, ...], modules: Modules
    ) -> list[Result]:
        __tracebackhide__ = True
        from phasediff.reports.terminal import describe

        program = self._write(source, modules)
        results = []
        for phase in self._engine.config.select(phases):
            result = self._engine.compare(program, phase)
            if result.verdict is Verdict.SKIPPED and not phases:
                continue
            if result.verdict is not wanted:
                unexpected = f"{phase.name}: expected {wanted}, got {result.verdict} {result.summary}"
                raise AssertionError(unexpected.strip() if result.verdict.passes else describe(result))
            results.append(result)
        if not results:
            pytest.fail("every phase skips this snippet, so nothing was compared")
        return results

    def _write(self, source: str | bytes, modules: Modules) -> Program:
        config = self._engine.config
        root = Path(tempfile.mkdtemp(prefix="snippet", dir=self._directory))
        entry = f"snippet{config.suffix}"
        for name, text in {**(modules or {}), entry: source}.items():
            path = root / name
            if not path.resolve().is_relative_to(root.resolve()):
                raise PhasediffError(f"the module {name!r} lies outside the snippet's directory")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Program(root / entry, entry, (root,))
