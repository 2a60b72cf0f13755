"""What a trial makes of compilers that are wrong in known ways."""

import json
import pickle
from dataclasses import replace

import pytest
from shell_compilers import calls, script, shell_project

from phasediff.compare.engine import Engine
from phasediff.config.corpus import program_at
from phasediff.config.sample import Refused, Runs, SameTree
from phasediff.errors import PhasediffError
from phasediff.model import Result
from phasediff.reports.detail import result_lines
from phasediff.trial.bench import Bench

SEVEN = script("echo 7", Runs(b"7\n"))
MISCOMPILES = "edit=s/7/8/"
OTHER_TREE = '[ $command = parse ] && { echo "(dump other)"; exit; }'
REFUSES = 'case $command in lex|parse) ;; *) refuse "no such thing";; esac'


def attempt(project, sample, reference="", candidate=None, more="", **options):
    with Bench(shell_project(project, reference, candidate, more).config()) as bench:
        return bench.attempt(sample, **options)


def story(trial):
    return [(failure.cause.phase, failure.cause.title, failure.wrong) for failure in trial.failures]


def test_two_right_compilers_pass_every_phase_and_nothing_is_cached(project):
    trial = attempt(project, SEVEN, "", "")
    assert trial.failures == ()
    assert trial.dumps["parse"] == b"(dump parse)\n"
    attempt(project, SEVEN, "", "")
    assert len(calls(project)) == 2 * trial.calls == 24


@pytest.mark.parametrize("wrong", ["reference", "candidate"])
def test_the_expected_output_says_which_side_is_wrong(project, wrong):
    trial = attempt(project, SEVEN, **{"reference": "", "candidate": "", wrong: MISCOMPILES})
    assert story(trial) == [("run", "program output differs", wrong)]
    assert pickle.loads(pickle.dumps(trial)) == trial


def test_the_same_wrong_answer_from_both_is_a_failure(project):
    (failure,) = attempt(project, SEVEN, MISCOMPILES, MISCOMPILES).failures
    assert (failure.wrong, failure.needs_expectation, failure.at_run_time) == ("both", True, True)
    (difference,) = failure.result.differences
    assert (difference.reference, difference.candidate) == ("7\\n", "8\\n")


def test_a_valid_program_that_both_reject_is_reported_once_in_the_phase_that_does(project):
    trial = attempt(project, SEVEN, REFUSES, REFUSES)
    assert story(trial) == [("check", "a valid program is rejected: no such thing", "both")]
    assert trial.calls == 6


def test_one_sides_refusal_is_reported_once_and_the_other_is_still_run(project):
    trial = attempt(project, SEVEN, MISCOMPILES, REFUSES)
    assert [(phase, wrong) for phase, _, wrong in story(trial)] == [
        ("check", "candidate"),
        ("run", "reference"),
    ]


def test_an_early_difference_does_not_hide_a_wrong_result_and_can_be_disregarded(project):
    trial = attempt(project, SEVEN, "", f"{OTHER_TREE}; {MISCOMPILES}")
    harmless, wrong = trial.failures
    assert (harmless.cause.phase, harmless.wrong) == ("parse", None)
    assert trial.gravest is wrong

    again = attempt(project, SEVEN, "", f"{OTHER_TREE}; {MISCOMPILES}", disregard={harmless.cause.id})
    assert [failure.cause for failure in again.failures] == [wrong.cause]
    assert again.disregarded == (harmless.cause,)


def test_unsupported_is_no_finding_only_when_both_say_so(project):
    unsupported = 'refuse "unsupported: floats" sema/unsupported'
    both = attempt(project, SEVEN, unsupported, unsupported)
    assert (both.failures, both.unsupported) == ((), True)
    assert attempt(project, SEVEN, "", unsupported).gravest.wrong == "candidate"


def test_one_compiler_is_called_once_for_a_valid_program(project):
    assert attempt(project, SEVEN).failures == ()
    assert calls(project) == ["reference build ordinary"]


@pytest.mark.parametrize(
    ("fault", "phase", "title"),
    [
        (MISCOMPILES, "run", "the program prints a wrong result"),
        ("edit='s/7/7; exit 3/'", "run", "the program exits with a wrong status"),
        ("edit='s/7/7; kill -SEGV $$/'", "run", "the program crashes: SIGSEGV"),
        (REFUSES, "check", "a valid program is rejected: no such thing"),
        ("[ $command = lex ] || kill -SEGV $$", "parse", "the compiler crashes: SIGSEGV"),
    ],
)
def test_one_compiler_is_held_against_the_expected_result(project, fault, phase, title):
    assert story(attempt(project, SEVEN, fault)) == [(phase, title, "reference")]


@pytest.mark.parametrize(
    ("fault", "expected", "actual"), [(MISCOMPILES, "7\\n", "8\\n"), ("edit='s/7/7; exit 3/'", "0", "3")]
)
def test_the_expected_result_is_not_shown_as_the_references(project, fault, expected, actual):
    result = attempt(project, SEVEN, fault).gravest.result
    assert Result.from_data(json.loads(json.dumps(result.to_data()))) == result
    assert f"   expected: {expected}\n     actual: {actual}\n" in "\n".join(result_lines(result))


def test_a_stored_difference_needs_no_labels(project):
    data = attempt(project, SEVEN, MISCOMPILES).gravest.result.to_data()
    del data["differences"][0]["labels"]
    assert Result.from_data(data).differences[0].labels == ("reference", "candidate")


def test_a_program_that_does_not_end_is_stopped_by_the_fuzz_timeout(project):
    trial = attempt(project, SEVEN, "edit='s,echo 7,/bin/sleep 60,'", more="[fuzz]\ntimeout = 2")
    assert story(trial) == [("run", "the program does not finish", "reference")]


@pytest.mark.parametrize("build", ["release", "sanitized"])
def test_each_variant_is_built_when_asked_for(project, build):
    fault = f"[ $build = {build} ] && {MISCOMPILES}"
    assert attempt(project, SEVEN, fault).failures == ()
    (failure,) = attempt(project, SEVEN, fault, variants=True).failures
    assert (failure.variant, failure.cause.title) == (
        build,
        f"{build} build: the program prints a wrong result",
    )


def test_an_ill_formed_program_must_be_refused_in_its_phase(project):
    sample = script("oops", Refused("check", "an unknown name"))
    assert attempt(project, sample, REFUSES, REFUSES).failures == ()
    assert story(attempt(project, sample, "", "")) == [
        ("check", "an ill-formed program is accepted: an unknown name", "both")
    ]
    assert not any("build" in call for call in calls(project))


@pytest.mark.parametrize(
    ("fault", "titles"),
    [
        ('echo "(A :line $(wc -l < "$file" | tr -d " "))"; exit', []),
        ('echo "(A :size $(wc -l < "$file"))"; exit', ["a new layout changes the tree: blank lines"]),
        ('grep -q "^$" "$file" && refuse blank', ["a new layout is refused: blank lines"]),
        ("refuse always", []),
    ],
)
def test_a_new_layout_may_change_only_positions(project, fault, titles):
    sample = script("\necho 7", SameTree(SEVEN.files["p.mt"], "blank lines"))
    assert [title for _, title, _ in story(attempt(project, sample, fault))] == titles


def test_a_mutant_is_run_only_when_the_configuration_says_so(project):
    mutant = script("echo 7", safe_to_run=False)
    assert attempt(project, mutant, "", MISCOMPILES).failures == ()
    assert attempt(project, mutant, "", MISCOMPILES, "[fuzz]\nrun_mutants = true").gravest.at_run_time


def test_an_outside_program_that_crashes_under_both_compilers_is_its_own_fault(project):
    sample = replace(script("kill -SEGV $$"), origin="command")
    assert attempt(project, sample, "", "").failures == ()
    assert attempt(project, sample, "", "edit=/kill/d").gravest.at_run_time


def test_sanitizers_that_cannot_be_had_are_left_out_with_a_warning(project, monkeypatch):
    monkeypatch.setenv("CC", "false")
    fault = '[ $build = sanitized ] && { echo "C compiler failed:" >&2; exit 1; }'
    with pytest.warns(UserWarning, match="false -fsanitize=.* are left out"):
        assert attempt(project, SEVEN, fault, variants=True).failures == ()


def test_a_dump_that_is_asked_for_is_judged_too(project):
    trial = attempt(project, SEVEN, "[ $command = lower ] && kill -SEGV $$", dumps=("parse", "lower"))
    assert story(trial) == [("lower", "the compiler crashes: SIGSEGV", "reference")]
    assert list(trial.dumps) == ["parse"]


def test_a_recheck_stops_after_one_call_when_that_settles_it(project):
    picky = 'grep -q 7 "$file" && [ $command = check ] && refuse seven'
    with Bench(shell_project(project, "", picky).config()) as bench:
        failure = bench.attempt(SEVEN).gravest
        before = bench.calls
        assert bench.recheck(script("echo 8"), failure.cause, like=failure) is None
        assert bench.calls == before + 1
        assert bench.recheck(script("echo 77"), failure.cause, like=failure).cause == failure.cause


def test_no_compiler_is_an_error(project):
    with pytest.raises(PhasediffError, match="no compiler"):
        Bench(shell_project(project, None).config())


def test_a_back_end_that_gives_up_on_a_valid_program_is_a_finding(project):
    gives_up = '[ $command = lower ] && refuse "unsupported callee"'
    assert story(attempt(project, SEVEN, gives_up, gives_up)) == [
        ("lower", "a valid program is rejected: unsupported callee", "both")
    ]


@pytest.mark.parametrize(
    ("reference", "candidate", "title"),
    [
        ("refuse no", "kill -SEGV $$", "candidate crashes: SIGSEGV"),
        ("kill -ABRT $$", "kill -SEGV $$", "candidate crashes: SIGSEGV"),
        ("kill -ABRT $$", "refuse no", "a valid program is rejected: no"),
        (
            "refuse a sema/unsupported",
            "refuse b sema/unsupported",
            "message differs in error[sema/unsupported]: a",
        ),
        ("exec sleep 60", MISCOMPILES, "the program prints a wrong result"),
    ],
)
def test_a_fault_of_the_reference_hides_none_of_the_candidate(project, reference, candidate, title):
    more = "[phases.lex]\ntimeout = 1" if "sleep" in reference else ""
    failures = attempt(project, SEVEN, reference, candidate, more).failures
    assert title in [failure.cause.title for failure in failures if not failure.is_shared]


@pytest.mark.parametrize(
    "fault",
    [
        OTHER_TREE,
        "kill -SEGV $$",
        '[ $command = lower ] && { echo "no C type" >&2; exit 1; }',
        '[ $command = parse ] && { echo "(dump $$)"; exit; }',
    ],
)
def test_a_sample_gets_the_verdict_that_it_would_get_in_the_corpus(project, fault):
    first = attempt(project, SEVEN, "", fault).failures[0].result
    config = project.config()
    with Engine(config) as engine:
        in_corpus = engine.compare(program_at(config, SEVEN.write(project.root)), config.phase(first.phase))
    assert (first.verdict, first.causes) == (in_corpus.verdict, in_corpus.causes)
