import pytest

from phasediff.compare.diff.fields import Tolerance, field_changes


@pytest.mark.parametrize("is_brief", [False, True])
def test_changes_come_in_the_order_of_the_fields(is_brief):
    left = {"a": b"007", "it's": b"1", "__b": b'"\xff\n"', "same": b"nil", "*": b"1"}
    right = {"new": b"1", "__b": b'"\xfe\n"', "same": b"nil", "a": b"7", "*": b"2"}
    expected = (("a", "changed"), ("it's", "missing"), ("__b", "changed"), ("new", "extra"))
    assert field_changes(left, right, ("*",), is_brief=is_brief) == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "tolerance", "is_close"),
    [
        (b"1.0", b"1", Tolerance(0, 0), True),
        (b"%d" % 2**63, b"%d" % (2**63 + 1), Tolerance(0, 0), False),
        (b"0.3", b"0.4", Tolerance(0.1, 0), True),
        (b"100", b"111", Tolerance(0, 10), False),
        (b"1", b'"1"', Tolerance(5, 0), False),
    ],
)
def test_tolerance(ours, theirs, tolerance, is_close):
    assert (field_changes({"n": ours}, {"n": theirs}, tolerance=tolerance) == ()) is is_close
