"""What a language profile tells the harness. The defaults serve a language set up by configuration alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from phasediff.config.phases import Phase, Rule
from phasediff.config.runtimes import GNU_DIAGNOSTIC, OTHER_DIAGNOSTICS, RUNTIMES, WARNINGS
from phasediff.config.source import Source
from phasediff.errors import PhasediffError, unknown
from phasediff.model import Program

if TYPE_CHECKING:
    from phasediff.config.dialect import Dialect
    from phasediff.config.sample import BuildVariant, Derivation, Generator, Sample

ENTRY_POINTS = "phasediff.languages"
_OTHER_DIAGNOSTICS = tuple(map(re.compile, OTHER_DIAGNOSTICS))
_UNKNOWN = r"^(\S+: ){0,2}(?i:unknown|unrecogni[sz]ed|invalid|illegal) "


@dataclass(frozen=True)
class Conventions:
    """How a language's compilers build themselves."""

    # Defaults for the keys of [bootstrap] that have these names.
    name: str = "compiler"
    build: str | None = None
    link: str = "{cc} -w {optimise} {c} -o {out} -lm"
    # Where to look for stage 0 before taking the reference, and for the build directory.
    stage0_variable: str | None = None
    stage0_file: str | None = None
    directory_variable: str | None = None
    # What {optimise} stands for in each build profile.
    debug: tuple[str, ...] = ("-O0",)
    release: tuple[str, ...] = ("-O2",)
    # For {includes}: where a module root or a compiler's tree keeps the headers that emitted C includes.
    headers: tuple[str, ...] = ()


class Language:
    """Subclass it, and name an instance under the `phasediff.languages` entry point."""

    name: str = ""
    suffix: str = ""  # of a source file, with its dot
    phases: tuple[Phase, ...] = ()
    root_flag: str = "-I"

    # The patterns below are matched line by line against what a compiler says, leaving out what it quotes.
    crash_patterns: tuple[str, ...] = (
        r"^(\S+: ){0,2}(?i:internal (compiler )?error)",
        *(pattern for runtime in RUNTIMES for pattern in runtime.crash),
    )
    # A complaint whose group `subject` is a word of the program, and not of the call, is a refusal.
    usage_patterns: tuple[str, ...] = (
        r"^(?i:usage): ",
        rf"{_UNKNOWN}(\S+ )?(?i:option|command|argument|flag).*?(?<![\w-])(?P<subject>--?[a-zA-Z][\w-]*)",
        rf"{_UNKNOWN}(?i:option|(sub)?command|flag)\b\W*(?P<subject>[\w-]*)",
    )
    # Refusals that have neither a position nor the label "error".
    refusal_patterns: tuple[str, ...] = ()
    # The phase that makes every check. What it accepts, a later phase can refuse only with a diagnostic.
    checking_phase: str | None = None
    invalid_c_patterns: tuple[str, ...] = ()
    # Signals by which a correct program may end, as a failed assertion does. Any other is a crash.
    program_signals: frozenset[int] = frozenset()

    # One diagnostic. The groups severity, code, path, line, column and message are each optional.
    diagnostic_pattern: re.Pattern[str] = re.compile(GNU_DIAGNOSTIC)
    declared_diagnostic: re.Pattern[str] | None = None  # the configuration's, which is tried first
    # Applied to diagnostics and rejections; the second list only under `warnings = false`.
    message_rules: tuple[Rule, ...] = (Rule("directories in diagnostics", r"{dir}(?![\w-])", "{dir}"),)
    warning_rules: tuple[Rule, ...] = tuple(Rule("warnings left out", pattern) for pattern in WARNINGS)

    # A refusal that matches one of these says "not implemented", and nothing about the program.
    unsupported_patterns: tuple[str, ...] = ()
    variants: tuple[BuildVariant, ...] = ()
    # Builds that must all repeat what a program did, or a reduction takes it to have undefined behaviour.
    # By default, the first of `variants` that sanitizes.
    witnesses: tuple[BuildVariant, ...] = ()
    lint: BuildVariant | None = None  # one more, unless the program failed it before it was cut
    # The phase that dumps the syntax tree, and what in that dump depends on the layout of the source.
    tree_phase: str = "parse"
    position_pattern: re.Pattern[bytes] | None = None
    line_comment: str | None = None
    # For `phasediff grow`: an import, whose group `module` may be given a directory as a prefix, and tags
    # of fenced blocks and heredocs besides the name and the suffix.
    import_pattern: str | None = None
    tags: tuple[str, ...] = ()

    conventions: Conventions = Conventions()  # for `phasediff bootstrap`

    @property
    def has_own_diagnostics(self) -> bool:
        """A profile that knows its form is not second-guessed."""
        return self.diagnostic_pattern.pattern != GNU_DIAGNOSTIC

    def match_diagnostic(self, line: str, below: str = "") -> re.Match[str] | None:
        """The diagnostic that starts on this line, and may go on in the one below."""
        others = () if self.has_own_diagnostics else _OTHER_DIAGNOSTICS
        patterns = [each for each in (self.declared_diagnostic, self.diagnostic_pattern, *others) if each]
        for text in (line, f"{line}\n{below}") if below else (line,):
            for pattern in patterns:
                found = pattern.match(text)
                if found and not any("\n" in (group or "") for group in found.groupdict().values()):
                    return found
        return None

    def skip_reason(self, program: Program, phase: Phase) -> str | None:
        """Why this phase makes no sense for this program, if it does not."""
        return None

    def compiler_home(self, command: Sequence[str]) -> Path | None:
        """Where the compiler behind this resolved command is installed."""
        return None

    def compiler_files(self, command: Sequence[str], env: Mapping[str, str]) -> Iterable[Path] | None:
        """The files and directories that make up this compiler, or None if unknown. An edit reloads it."""
        return None

    def compiler_source(self, command: Sequence[str], env: Mapping[str, str]) -> Source | None:
        """The code that a port of this compiler must match, by absolute paths, or None if unknown."""
        return None

    def preload(self, command: Sequence[str], env: Mapping[str, str]) -> Sequence[str] | None:
        """What a warm server should load for this command, or None to run it cold."""
        return None

    def program_files(self, program: Program, phase: Phase, roots: Sequence[Path]) -> Iterable[Path] | None:
        """The paths that go with this program, such as its imports, present or not. None if unknown."""
        return None

    def examples(self) -> Sequence[Path]:
        """Directories of programs that come with the profile. `grow` starts from them as well."""
        return ()

    def stand_ins(self, program: Program) -> Mapping[str, bytes]:
        """Short versions, by path below a root, of modules that every call loads and this program ignores.

        They speed up the searches of `grow` and `fuzz`. No verdict and no finding rests on them.
        """
        return {}

    def dialect(self) -> Dialect:
        """What this language's dumps mean beyond their syntax."""
        from phasediff.config.dialect import Dialect

        return Dialect()

    def generator(self) -> Generator | None:
        return None

    def describe(self, feature: str) -> str:
        """What one of the generator's features adds, or what goes wrong with one of its hazards."""
        return ""

    def witness_programs(self) -> Mapping[str, Sequence[Sample]]:
        """By hazard or feature, valid programs that a compiler fails if it has the one or lacks the other."""
        return {}

    def feature_sets(self) -> Mapping[str, frozenset[str]]:
        """Names that stand for several of the generator's features."""
        return {}

    def derivations(self) -> Mapping[str, Derivation]:
        """Further sources of programs, by name, each made from the generator's valid ones."""
        return {}

    def opening_source(self, turn: int) -> str | None:
        """The source that must supply this program of a run, counted from 0, if any must."""
        return None

    def demo(self, directory: Path) -> None:
        """Lay out a working project on bundled compilers."""
        raise PhasediffError(f"the {self.name} profile has no bundled compilers")


def installed_languages() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=ENTRY_POINTS).names)


def profiles() -> list[Language]:
    """The installed profiles, those with the most phases first."""
    return sorted(map(load_language, installed_languages()), key=lambda profile: -len(profile.phases))


def load_language(name: str) -> Language:
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINTS, name=name):
        language: Language = entry_point.load()
        return language
    raise PhasediffError(unknown("language", name, installed_languages()))
