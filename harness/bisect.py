"""Finds the commit of a compiler that introduced a failure, by `git bisect` in a worktree of its own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from phasediff.config.relocate import moved_text, respell, rewrite, way_into
from phasediff.config.sample import Sample
from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError
from phasediff.model import Cause, SideName, Status, Verdict
from phasediff.running.build import build
from phasediff.running.command import anchor, fill, named_paths, project_values, resolve, side_environment
from phasediff.running.crashes import wherever_it_moved
from phasediff.system.git import commit_of, git
from phasediff.system.janitor import scratch_directory
from phasediff.system.mirror import mirror, mirrored
from phasediff.text import one_line
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure


@dataclass(frozen=True)
class History:
    side: SideName  # whose compiler it is
    repository: Path
    good: str  # full hashes
    bad: str


@dataclass(frozen=True)
class Bisection:
    cause: Cause
    commits: tuple[str, ...]  # the first bad one or, if skipped ones come before it, all that it could be
    skipped: tuple[str, ...]


def find_history(
    config: Config, good: str, bad: str, side: SideName | None, directory: Path | None
) -> History:
    """The first repository that holds a compiler and both revisions; the candidate's, if it will do."""
    order: tuple[SideName, ...] = (side,) if side else ("candidate", "reference")
    complaints = []
    for name in [name for name in order if getattr(config, name)] or order:
        given = config.side(name)
        for place in [directory.absolute()] if directory else _places(config, given):
            found = git(place, "rev-parse", "--show-toplevel", may_fail=True)
            if not found:
                continue
            repository = Path(found).resolve()
            commits = {revision: commit_of(repository, revision) for revision in (good, bad)}
            if all(commits.values()):
                return History(name, repository, commits[good], commits[bad])
            complaints += [
                f"{revision!r} is no commit of {repository}" for revision in commits if not commits[revision]
            ]
    raise PhasediffError(
        complaints[0] if complaints else "the compiler is in no git repository; name one with --repo"
    )


def _places(config: Config, side: Side) -> list[Path]:
    """The directories that a side's settings name, those most likely to hold its source first."""
    env = side_environment(config, side)
    commands = filter(None, (side.command, *(call.command for call in side.calls.values())))
    paths = []
    for words in commands:
        command = resolve(words, side.base, config, env)
        paths += named_paths(command)[::-1]  # a script is likelier than the interpreter before it
        paths += islice(filter(os.path.isdir, Path(command[0]).parents), 1)  # it may not be built yet
    paths.append(side.base)
    others = [*(side.sources or ()), *(side.build or ()), *":".join(side.env.values()).split(":")]
    for word in fill(others, project_values(config)):
        paths += [config.project / word.partition("*")[0], *named_paths(anchor([word], config.project))]
    existing = [path.resolve() for path in paths if os.path.exists(path)]  # noqa: PTH110 (never raises)
    return list(dict.fromkeys(path if path.is_dir() else path.parent for path in existing))


def describe_commit(history: History, commit: str) -> str:
    return one_line(git(history.repository, "log", "-1", "--format=%h %s", commit) or commit)


def bisect(
    config: Config,
    history: History,
    sample: Sample,
    *,
    phases: tuple[str, ...] = (),
    cause: str | None = None,
    report: Callable[[str, str], None],
) -> Bisection:
    """`report` is told each commit that is tried, and what it showed."""
    fork = git(history.repository, "merge-base", history.good, history.bad, may_fail=True)
    if fork in ("", history.bad):
        raise PhasediffError("--bad must come after --good in the history")
    with _worktree(history) as root:
        tree = mirrored(root, history.repository)

        def failures_at(commit: str, at_top: bool) -> list[Failure]:
            git(tree, "checkout", "--quiet", "--force", "--detach", commit)
            try:
                # Only the one compiler moves: the other, the program and its modules stay.
                moved: dict[str, Any] = {history.side: _move(config, history, root, at_top)}
                with Bench(replace(config, **moved), config.select(phases), config.limits.timeout) as bench:
                    return list(bench.attempt(sample, variants=True, cold=True).failures)
            finally:  # or what one commit built could pass for the next one's
                git(tree, "reset", "--quiet", "--hard")
                git(tree, "clean", "--quiet", "-ffdx")

        def shows_at_bad(at_top: bool) -> bool:
            with suppress(PhasediffError):
                return bool(_causes(failures_at(history.bad, at_top)))
            return False

        # A `build` that does not work in the project is taken to be the repository's own.
        is_in_doubt = _is_apart(config, history) and bool(config.side(history.side).build)
        at_top = is_in_doubt and not shows_at_bad(False) and shows_at_bad(True)
        ends = {}
        for end, commit in (("bad", history.bad), ("good", history.good)):
            try:
                ends[end] = failures_at(commit, at_top)
            except PhasediffError as error:
                raise PhasediffError(f"--{end} {describe_commit(history, commit)}: {error}") from None
        before = _causes(ends["good"])
        wanted = _wanted(_causes(ends["bad"]), before, cause)
        report(history.bad, f"bad: {wanted.id} {wanted.phase}: {wanted.title}")
        report(history.good, "good")

        skipped: list[str] = []
        tried: set[str] = set()
        git(tree, "bisect", "start", "--no-checkout", history.bad, history.good, "--")
        while True:
            suspects = git(tree, "rev-list", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*").split()
            if set(suspects[1:]) <= set(skipped) and fork in {history.good, *tried}:
                return Bisection(wanted, tuple(suspects), tuple(skipped))
            commit = commit_of(tree, "BISECT_HEAD")
            if commit in tried:
                raise PhasediffError(f"git bisect cannot go on from {commit}")
            try:
                word, reason = _judge(failures_at(commit, at_top), wanted, before), ""
            except PhasediffError as error:
                word, reason = "skip", f": {str(error).splitlines()[0]}"
                skipped.append(commit)
            report(commit, word + reason)
            if commit == fork and word == "bad":
                raise PhasediffError("the commit from which both ends descend is bad: give an earlier --good")
            # It also fails when only skipped commits are left, which the next round sees for itself.
            git(tree, "bisect", word, commit, may_fail=True)
            tried.add(commit)


def _move(config: Config, history: History, root: Path, at_top: bool) -> Side:
    """The side, built from the worktree. A project outside the repository is built in a copy."""
    repository, project = history.repository, config.project.resolve()
    tree = mirrored(root, repository)
    is_copied = _is_apart(config, history) and not at_top
    mirror(root, [project] if is_copied else [], kept=[repository])
    base = config.side(history.side).base

    def move(word: str) -> str:
        word = moved_text(respell(word, base, repository), repository, tree)
        for spelling in (config.project, project) if is_copied else ():
            word = moved_text(word, spelling, mirrored(root, project))
        return word

    moved = rewrite(config, move)
    side = moved.side(history.side)
    env = side_environment(moved, side)
    builder = moved if moved.project.is_relative_to(root) else replace(moved, project=tree)
    builder.project.mkdir(parents=True, exist_ok=True)
    build(builder, side, env)

    # The comparison runs in the user's project, so nothing may stay relative to this one.
    calls = {name: replace(call, args=anchor(call.args, moved.project)) for name, call in side.calls.items()}
    command = side.command
    on_path = way_into(repository, Path(resolve(command, side.base, moved, env)[0])) if command else None
    if on_path and mirrored(root, on_path).exists():
        command = (str(mirrored(root, on_path)), *command[1:])
    own = {name: env[name] for name in side.env}
    return replace(side, command=command, calls=calls, env=own, build=None, sources=None, warm=False)


def _is_apart(config: Config, history: History) -> bool:
    return config.file is not None and not way_into(history.repository, config.project)


def _causes(failures: list[Failure]) -> list[Cause]:
    judged = [failure for failure in failures if failure.result.verdict is not Verdict.ERROR]
    return [cause for failure in judged for cause in failure.result.causes]


def _among(cause: Cause, others: list[Cause]) -> bool:
    """Commits move the line at which a compiler crashes."""
    title = wherever_it_moved(cause.title)
    return any(each.phase == cause.phase and wherever_it_moved(each.title) == title for each in others)


def _wanted(at_bad: list[Cause], at_good: list[Cause], name: str | None) -> Cause:
    """The first cause that --bad has and --good has not."""
    at_bad = [cause for cause in at_bad if name in (None, cause.id)]
    if not at_bad:
        raise PhasediffError(f"the program does not {f'have the cause {name}' if name else 'fail'} at --bad")
    for cause in at_bad:
        if not _among(cause, at_good):
            return cause
    raise PhasediffError(
        f"the program fails in the same way at --good ({at_bad[0].title}). Go further back, "
        "and check that the compiler's command and its build use the files of the repository."
    )


def _judge(failures: list[Failure], wanted: Cause, before: list[Cause]) -> str:
    """A commit whose compiler stops short, in a way that it did not at --good, cannot show the cause."""
    if _among(wanted, _causes(failures)):
        return "bad"
    for failure in failures:
        stopped = failure.result.verdict is Verdict.ERROR or any(
            outcome.status is not Status.OK for outcome in failure.outcomes.values()
        )
        if stopped and not all(_among(cause, before) for cause in failure.result.causes):
            raise PhasediffError(f"it fails in another way: {failure.cause.title}")
    return "good"


@contextmanager
def _worktree(history: History) -> Iterator[Path]:
    """Gives the root of a mirror, in which the worktree has the repository's place."""
    with scratch_directory() as scratch:
        root = scratch.resolve() / "root"
        tree = mirrored(root, history.repository)
        try:
            git(history.repository, "worktree", "add", "--quiet", "--detach", str(tree), history.bad)
            yield root
        finally:
            git(history.repository, "worktree", "remove", "--force", "--force", str(tree), may_fail=True)
