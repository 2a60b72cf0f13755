"""released-names.txt lists, by module, each released name that was shown or used outside its own package."""

import subprocess
import sys
from pathlib import Path

import pytest

RELEASED = [line.split() for line in Path(__file__).with_name("released-names.txt").read_text().splitlines()]


def test_every_released_name_still_imports():
    imports = [f"from {module} import {name}" for module, *names in RELEASED for name in names]
    assert len(imports) > 250
    finished = subprocess.run(
        [sys.executable, "-W", "error", "-c", "\n".join(imports)], capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr


def test_an_old_path_is_the_same_module_however_it_is_reached():
    import phasediff.diff.align
    from phasediff import engine
    from phasediff.cache import digests

    assert engine is sys.modules["phasediff.compare.engine"]
    assert digests is sys.modules["phasediff.system.digests"]
    assert phasediff.diff.align is sys.modules["phasediff.compare.diff.align"]
    assert phasediff.diff.align.__spec__.name == "phasediff.compare.diff.align"


def test_what_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import phasediff.diff.absent  # noqa: F401
    with pytest.raises(ImportError):
        from phasediff.engine import absent  # noqa: F401
