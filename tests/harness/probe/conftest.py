import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def prism():
    if not shutil.which("ruby") or subprocess.run(["ruby", "-rprism", "-e0"], capture_output=True).returncode:
        pytest.skip("needs Ruby with Prism, which comes with 3.3")
