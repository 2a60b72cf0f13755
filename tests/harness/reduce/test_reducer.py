"""The reducer holds the cause, the sanitizers' approval and its budget."""

import shutil

import pytest
from shell_compilers import STAGE0, script, shell_project

from phasediff.config.sample import Runs, Sample
from phasediff.reduce.reducer import reduce_sample
from phasediff.reduce.search import Budget
from phasediff.trial.bench import Bench

MISCOMPILES = "edit=s/7/8/"
TWO_BUGS = """
grep -q alpha "$file" && grep -q beta "$file" && refuse "first bug"
grep -q alpha "$file" && refuse "second bug"
"""


def reduce(project, sample, reference="", candidate=None, **options):
    with Bench(shell_project(project, reference, candidate).config()) as bench:
        return reduce_sample(bench, sample, bench.attempt(sample).gravest, **options)


def echoes(*numbers):
    """A sample whose tree is a list of numbers."""

    def smaller():
        return (echoes(*numbers[:index], *numbers[index + 1 :]) for index in range(len(numbers)))

    printed = "".join(f"{number}\n" for number in numbers).encode()
    return script("\n".join(f"echo {number}" for number in numbers), Runs(printed), smaller=smaller)


def test_it_does_not_slip_onto_a_bug_that_needs_less(project):
    reduction = reduce(project, script("one\nalpha two\nthree\nbeta"), "", TWO_BUGS)
    assert reduction.sample.source.split() == ["alpha", "beta"]
    assert reduction.failure.cause.title.endswith("first bug")
    assert reduction.finished


def test_a_wrong_result_of_one_compiler_is_reduced_on_the_tree_alone(project):
    reduction = reduce(project, echoes(1, 2, 7, 3), MISCOMPILES)
    assert reduction.sample == echoes(7)
    assert "not cut as text" in reduction.note


def test_with_two_compilers_the_text_is_cut_after_the_tree_and_the_blame_is_kept(project):
    reduction = reduce(project, echoes(1, 12734), "", MISCOMPILES)
    assert reduction.sample.source.endswith("\necho 7\n")
    assert (reduction.sample.expected, reduction.failure.wrong) == (None, "candidate")


@pytest.mark.parametrize(
    "objection",
    [
        "[ $build = sanitized ] && edit='$a\\\nkill -SEGV $$'",
        "[ $build = sanitized ] && edit=s/7/9/",
        "[ $command = check ] && refuse unguarded",
    ],
)
def test_a_wrong_result_stays_valid_and_clean(project, objection):
    reference = f'grep -q guard "$file" || {{ {objection}; }}'
    sample = script(": guard\n: idle\necho 7")
    guarded = reduce(project, sample, reference, MISCOMPILES).sample.source
    assert "guard" in guarded and "idle" not in guarded
    assert "guard" not in reduce(project, sample, reference, MISCOMPILES, sanitize=False).sample.source


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize(("index", "clean"), [(1, True), (2, False)])
def test_the_sanitizers_really_run(project, index, clean):
    text = f"""\
function main() -> int:
    var cells: array[int, 2]
    unsafe:
        return read(ptr_of(cells[0]) + {index}) * 0 + read(ptr_of(cells[0]) + {index})
"""
    with Bench(project.config(language="milktea", reference=STAGE0)) as bench:
        sample = Sample({"p.mt": text.encode()}, "p.mt", "test")
        assert bench.is_clean(sample, "reference", bench.config.phase("run"), b"") is clean


@pytest.mark.parametrize("budget", [Budget(calls=6), Budget(seconds=0), Budget(stop=lambda: True)])
def test_a_spent_budget_gives_the_best_so_far(project, budget):
    reduction = reduce(project, script("alpha\nbeta\n" + "idle\n" * 50), "", TWO_BUGS, budget=budget)
    assert not reduction.finished
    assert reduction.calls <= 7
    assert {"alpha", "beta"} <= set(reduction.sample.source.split())


def test_a_crash_keeps_its_line_though_its_cause_names_only_the_function(project):
    crashes = """
fail() { printf 'Traceback (most recent call last):\\n  File "/c.py", line %s, in f\\nKeyError\\n' $1 >&2; exit 1; }
grep -q alpha "$file" && grep -q beta "$file" && fail 4
grep -q alpha "$file" && fail 9
"""  # noqa: E501
    assert reduce(project, script("alpha\nbeta"), "", crashes).sample.source.split() == ["alpha", "beta"]
