"""How to call a Milk Tea compiler, and how to read what it says."""

from __future__ import annotations

import re
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from phasediff.config.language import Conventions, Language
from phasediff.config.sample import BuildVariant
from phasediff.config.settings import Call, Phase, Rule
from phasediff.config.source import Source
from phasediff.model import Program
from phasediff_oracles.c.variants import SANITIZERS, CVariant
from phasediff_oracles.milktea import dependencies

if TYPE_CHECKING:
    from phasediff.config.dialect import Dialect
    from phasediff.config.sample import Derivation, Generator, Sample

_MAIN = re.compile(rb"function\s+main\b")
# mtc answers a request to lower one with an internal error.
_EXTERNAL_FILE = re.compile(rb"(?:\s|#[^\r\n]*+)*+external *(?:[#\r\n]|\Z)")
# mtc's prelude without its methods, which take two thirds of a call on a small program.
# `stop` calls `fatal` as they do, so that the C has the same #include lines.
_BARE_PRELUDE = {
    "std/option.mt": b"public variant Option[T]:\n    some(value: T)\n    none\n"
    b'function stop[T](value: T) -> void:\n    fatal(c"")\n',
    "std/result.mt": b"public variant Result[T, E]:\n    success(value: T)\n    failure(error: E)\n",
}
_NEEDS_PRELUDE = re.compile(rb"\bimport +std\b|\basync\b|\.(unwrap|expect|is_|map|ok\(|error\()")
_SOURCE_PATHS = Rule("directories in :path", r"^{dir}(?=/)", "{dir}", field="path")


def _call(args: str) -> Call:
    return Call(tuple(args.split()))


class MilkTea(Language):
    name = "milktea"
    suffix = ".mt"
    phases = (
        Phase("lex", _call("lex --sexpr {file}"), "sexpr"),
        Phase("parse", _call("parse --sexpr {file} {roots}"), "sexpr"),
        Phase("check", _call("check {file} {roots}"), "diagnostics"),
        Phase("lower", _call("lower --sexpr {file} {roots}"), "sexpr", normalise=(_SOURCE_PATHS,)),
        Phase("emit-c", _call("emit-c {file} {roots}"), "c"),
        # mtc's own `run` drops the program's output, and its cache is inside the compiler's tree.
        Phase("run", Call(("build", "{file}", "-o", "{out}", "--no-cache", "{roots}"), ("{out}",)), "run"),
    )

    crash_patterns = (*Language.crash_patterns, r"^error\[\w+/internal\]")
    usage_patterns = (
        *Language.usage_patterns,
        r"^unexpected argument\(s\) for ",
        r"^source file not found: ",
        r"^no \.mt files found in ",
        r"^C compiler not found",
    )
    refusal_patterns = (
        r"^\d+ errors? found",
        r"^(module not found: |invalid package\.toml at )",
        # Only `build` looks for these.
        r"^(root main is not a valid|no) executable entrypoint",
    )
    checking_phase = "check"
    invalid_c_patterns = (r"^C compiler failed:",)
    program_signals = frozenset({signal.SIGABRT})

    diagnostic_pattern = re.compile(
        r"^(?P<severity>error|warning|hint|note|info)(?:\[(?P<code>[^\]]+)\])?: (?P<message>.*?)"
        r"(?: -- (?P<path>(?:(?! -- ).)*):(?P<line>\d+):(?P<column>\d+))?$"
    )
    message_rules = (
        Rule(
            "source excerpts and totals", r"^( +\d* ?\|.*|\d+ (error|warning|note)s?( found|; \d+ \w+)*|)\n"
        ),
        Rule("directories in diagnostics", r"(?<= -- ){dir}(?=/(?:(?! -- ).)*:\d+:\d+$)", "{dir}"),
        Rule("directories in diagnostics", r"^(checked |invalid package\.toml at ){dir}(?=/)", r"\1{dir}"),
    )
    # mtc prints its "checked" line only when it has no warning to print.
    warning_rules = (Rule("warnings left out", r"^((warning|hint|note|info)\[|checked ).*\n"),)

    unsupported_patterns = (r"^error\[[\w/]*unsupported\]",)
    variants = (
        BuildVariant("release", ("--profile", "release")),
        CVariant("sanitized", ("--cc", "{cc}"), SANITIZERS),
    )
    position_pattern = re.compile(rb" :\w*(?:line|column|length) (?:\d+|nil)")
    line_comment = "#"
    import_pattern = r"^import +(?P<module>\w+(?:\.\w+)*)"
    tags = ("milk-tea",)

    conventions = Conventions(
        name="mtc",
        # With debug guards, the C that mtc keeps is not the C that it compiles.
        build="build {file} -o {out} --keep-c {c} --profile {profile} --no-cache --no-debug-guards {roots}",
        # As mtc calls the C compiler. Under other flags, a hybrid may not show a fault that the stage has.
        link="{cc} -std=c11 {optimise} {includes} {c} -o {out} -lm",
        debug=("-g", "-O0"),
        release=("-O3", "-DNDEBUG"),
        headers=("std/c",),
        stage0_variable="MTC_BOOTSTRAP",
        stage0_file="bin/bootstrap-mtc",
        directory_variable="MTC_BUILD_DIR",
    )

    def skip_reason(self, program: Program, phase: Phase) -> str | None:
        if phase.format == "run" and not _MAIN.search(program.path.read_bytes()):
            return "no main function"
        if phase.name in ("lower", "emit-c") and _EXTERNAL_FILE.match(program.path.read_bytes()):
            return "an external file has no code"
        return None

    def compiler_home(self, command: Sequence[str]) -> Path | None:
        return dependencies.compiler_home(command)

    def compiler_files(self, command: Sequence[str], env: Mapping[str, str]) -> list[Path] | None:
        return dependencies.compiler_files(command, env)

    def compiler_source(self, command: Sequence[str], env: Mapping[str, str]) -> Source | None:
        return dependencies.compiler_source(command, env)

    def preload(self, command: Sequence[str], env: Mapping[str, str]) -> list[str] | None:
        return dependencies.preload(command, env)

    def program_files(self, program: Program, phase: Phase, roots: Sequence[Path]) -> list[Path] | None:
        return dependencies.program_files(program.path, roots, headers=phase.format == "run")

    def examples(self) -> Sequence[Path]:
        from phasediff_oracles.milktea.demo import CORPUS
        from phasediff_oracles.milktea.witnesses import MTC_BUGS

        return CORPUS, MTC_BUGS

    def stand_ins(self, program: Program) -> Mapping[str, bytes]:
        return {} if _NEEDS_PRELUDE.search(program.path.read_bytes()) else _BARE_PRELUDE

    def describe(self, feature: str) -> str:
        from phasediff_oracles.milktea.generator.features import FEATURES
        from phasediff_oracles.milktea.generator.hazards.registry import HAZARDS

        return (FEATURES | HAZARDS)[feature]

    def witness_programs(self) -> Mapping[str, Sequence[Sample]]:
        from phasediff_oracles.milktea.witnesses import witnesses

        subjects = {each.subject for each in witnesses()} - {""}
        return {name: [each.sample for each in witnesses() if each.subject == name] for name in subjects}

    def feature_sets(self) -> Mapping[str, frozenset[str]]:
        from phasediff_oracles.milktea.generator import CORE_FEATURES, MTC_0_3_FEATURES

        return {"core": CORE_FEATURES, "mtc-0.3": MTC_0_3_FEATURES}

    def derivations(self) -> Mapping[str, Derivation]:
        from phasediff_oracles.milktea.generator.concurrent import concurrent
        from phasediff_oracles.milktea.illformed import illformed
        from phasediff_oracles.milktea.layout import relaid

        return {"ill-formed": illformed, "layout": relaid, "concurrent": concurrent}

    def opening_source(self, turn: int) -> str | None:
        """Ill-formed programs are cheap and of few kinds, so a run begins by trying each kind."""
        return "ill-formed" if turn < 200 and turn % 2 else None

    def dialect(self) -> Dialect:
        from phasediff_oracles.milktea.dialect import DIALECT

        return DIALECT

    def generator(self) -> Generator:
        from phasediff_oracles.milktea.generator import GENERATOR

        return GENERATOR

    def demo(self, directory: Path) -> None:
        from phasediff_oracles.milktea.demo import lay_out

        lay_out(directory)


PROFILE = MilkTea()
