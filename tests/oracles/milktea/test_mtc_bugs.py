"""The programs in oracles/milktea/mtc_bugs show what their opening comments say, and witness every hazard."""

import re
import signal
from collections import Counter
from pathlib import Path

import pytest
from milktea_reader import read

from phasediff.config.load import Flags, load_config
from phasediff.trial.attempt import Attempt
from phasediff.trial.bench import Bench
from phasediff.trial.faults import find_fault
from phasediff_oracles.milktea.generator import GENERATOR, MTC_0_3_FEATURES
from phasediff_oracles.milktea.generator.hazards.registry import async_hazard, parallel_hazard
from phasediff_oracles.milktea.generator.repair import repaired
from phasediff_oracles.milktea.generator.tree.nodes import walk
from phasediff_oracles.milktea.witnesses import witnesses

PAGE = Path(__file__).parents[3] / "docs/reference/mtc-bugs.md"
OLD, HEAD = "0.3.27", "0.4.23"
ACTUAL = re.compile(r"(?m)^# Actual, from `(?P<command>[\w-]+)[^`]*`: .*?(?:nothing|`(?P<actual>[^`]+)`)")
CONCURRENT = re.compile(r"(?m)^[^#\n]*\b(async|parallel|detach)\b")


def each_of(chosen):
    return pytest.mark.parametrize("witness", list(chosen), ids=lambda witness: witness.path.stem)


def test_the_page_counts_the_bugs_and_each_is_in_the_folder_for_its_versions():
    counts = re.findall(r"mtc_bugs/(\w+)\) \| (\d+) \|", PAGE.read_text(encoding="utf-8"))
    folders = Counter(each.path.parent.name for each in witnesses())
    assert {folder: int(count) for folder, count in counts} == folders
    for each in witnesses():
        text, folder = each.sample.source, each.path.parent.name
        allowed = {"older": [(OLD,)], "unconfirmed": [()]}.get(folder, [(OLD, HEAD), (HEAD,)])
        assert each.fails_on in allowed, each.path
        assert text.startswith("# Bug: ") and bool(ACTUAL.search(text)) == bool(each.fails_on), each.path
        assert "\n# Why: " in text or HEAD not in each.fails_on, each.path


def test_every_hazard_has_a_witness_and_so_has_every_feature_that_the_older_mtc_lacks():
    newer = GENERATOR.features - MTC_0_3_FEATURES
    assert {each.subject for each in witnesses()} - {""} == GENERATOR.hazards | newer
    assert {each.fails_on for each in witnesses() if each.subject in newer} == {(OLD,)}


def test_no_concurrent_witness_can_be_built():
    """mtc would download libuv for it. A program with no `main` skips the phase `run`."""
    concurrent = [each.sample.source for each in witnesses() if CONCURRENT.search(each.sample.source)]
    assert concurrent and not any("function main" in text for text in concurrent)


@each_of(each for each in witnesses() if each.subject in GENERATOR.hazards)
def test_the_hazard_recognises_its_witness_and_the_evaluator_gives_the_expected_output(witness):
    program = read(witness.sample.files)
    if found := CONCURRENT.search(witness.sample.source):
        # Such code is made from a finished program, and is neither checked nor evaluated.
        tests = async_hazard if found[1] == "async" else parallel_hazard
        assert witness.subject in {name for part in walk(program) for name in tests.found_in(part)}
        return
    valid = repaired(program, GENERATOR.features | GENERATOR.hazards)
    assert valid.program.declarations == program.declarations, "the checker or the evaluator objects"
    assert witness.subject in valid.features
    assert valid.output == witness.sample.expected.stdout


@pytest.fixture(scope="module", params=[(OLD, "mtc"), (HEAD, "mtc_head")], ids=[OLD, HEAD])
def compiler(request, tmp_path_factory):
    version, fixture = request.param
    flags = Flags(language="milktea", reference=request.getfixturevalue(fixture))
    with Bench(load_config(flags, tmp_path_factory.mktemp("project")), timeout=120) as bench:
        yield version, bench


@each_of(witnesses())
def test_exactly_the_stated_versions_fail_and_the_last_one_as_described(witness, compiler, tmp_path):
    (version, bench), sample = compiler, witness.sample
    described = ACTUAL.search(sample.source)
    last = bench.config.phase("emit-c" if CONCURRENT.search(sample.source) else "run")
    shows = bench.config.phase(described["command"].replace("build", "run")) if described else last
    attempt = Attempt(bench.engine, bench.sides, sample, tmp_path, cold=False)
    outcomes = ((phase, attempt.call("reference", phase)) for phase in (shows, last))
    fails = any(find_fault(bench.config.language, *each, sample.expected) for each in outcomes)
    assert fails == (version in witness.fails_on)
    if witness.fails_on[-1:] == (version,):
        outcome, actual = attempt.call("reference", shows), described["actual"] or ""
        if outcome.executed and outcome.exit_code == 0:
            assert outcome.stdout.decode() == actual.replace("\\n", "\n")
        else:
            ending = signal.Signals(-outcome.exit_code).name if outcome.exit_code < 0 else ""
            assert actual in outcome.stderr.decode() + ending
