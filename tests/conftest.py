import os
import shutil
import signal
import subprocess

import pytest
from hypothesis import settings
from projects import Project

from phasediff.system.observe import SWITCH, why_unobservable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores SIGINT, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def project(tmp_path):
    """An empty project, in a directory whose name has a space and an accent."""
    return Project(tmp_path / "my pröject")


@pytest.fixture
def observed():
    if reason := why_unobservable():
        pytest.skip(f"reads cannot be observed: {reason}")


@pytest.fixture
def unobserved(monkeypatch):
    monkeypatch.setenv(SWITCH, "0")


@pytest.fixture(params=["observed", "unobserved"])
def either_way(request):
    request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def mtc():
    """The command of mtc 0.3.27."""
    return os.environ.get("PHASEDIFF_MTC") or pytest.skip("set PHASEDIFF_MTC to the command of mtc 0.3.27")


@pytest.fixture(scope="session")
def mtc_head():
    """The command of mtc 0.4.23."""
    return os.environ.get("PHASEDIFF_MTC_HEAD") or pytest.skip(
        "set PHASEDIFF_MTC_HEAD to the command of mtc 0.4.23"
    )


@pytest.fixture(scope="session")
def prism():
    if not shutil.which("ruby") or subprocess.run(["ruby", "-rprism", "-e0"], capture_output=True).returncode:
        pytest.skip("needs Ruby with Prism, which comes with 3.3")
