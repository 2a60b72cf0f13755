from dataclasses import dataclass
from typing import Annotated

import pytest

from phasediff.config.keys import TEXTS, count, subtable
from phasediff.config.table import Table
from phasediff.errors import PhasediffError


@dataclass(frozen=True)
class Grow:
    seeds: Annotated[tuple[str, ...], TEXTS("Where to start", name="from")] = ()
    most: Annotated[int, count(1)("How many programs to keep")] = 5


def read(data):
    return Table({"grow": data}, "phasediff.toml").get(subtable(Grow), "grow")


def test_a_dataclass_is_all_that_a_new_table_needs():
    assert read({"from": "a"}) == Grow(("a",), 5)
    with pytest.raises(PhasediffError, match=r"grow\.most: must be at least 1, not 0"):
        read({"most": 0})
    with pytest.raises(PhasediffError, match=r"grow\.form: unknown key 'form'; did you mean 'from'"):
        read({"form": "a"})
