from phasediff.bootstrap.explain import broken_fixed_point, failed_build
from phasediff.bootstrap.listings import both_versions
from phasediff.bootstrap.workshop import Build
from phasediff.model import Outcome, Status


def explained(second, third):
    return broken_fixed_point(*(Build(Outcome(Status.OK, 0), code, is_c=True) for code in (second, third)))


def test_a_difference_far_down_and_far_right_stays_in_view():
    filler = [b"step(%d);" % number for number in range(5000)]
    texts = [b"\n".join([b"void f() {", *filler, b"x" * 900 + end, *filler]) for end in (b"one", b"two")]
    for (_, listing), end in zip(both_versions(("a", "b"), *texts), ("one", "two"), strict=True):
        (marked,) = [line for line in listing.split("\n") if line.startswith(">")]
        assert marked.endswith(end)
        assert len(listing) < 400


def test_a_cut_between_declarations_is_truncation_too():
    assert (
        "stage 3 is truncated: it stops after 7 bytes of 14"
        in explained(b"int a;\nint b;\n", b"int a;\n").title
    )
    assert "truncated" not in explained(b"int a;\n\n", b"int a;\n").title


def test_declarations_in_another_order():
    report = explained(b"int a;\nint b;\nint c;\n", b"int a;\nint c;\nint b;\n").describe()
    assert "in another order:\n    variable b\n    variable c" in report
    assert "variable a" not in report


def test_a_function_that_only_one_stage_has():
    report = explained(b"void f() {}\nint a;\n", b"int a;\n").describe()
    assert "f in stage 3:\n    (absent)" in report


def test_whole_c_that_reached_the_c_compiler_cut_off():
    complaint = b"C compiler failed:\na.c:9:1: error: expected ';' at end of input\n"
    build = Build(Outcome(Status.INVALID_C, 1, stderr=complaint), b"int a;\n", is_c=True)
    assert failed_build(1, build, None).title.startswith("stage 1 emits truncated C")
