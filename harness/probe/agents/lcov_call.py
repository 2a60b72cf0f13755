"""Runs a compiler that was built to count, with counters of its own, and reports the LCOV made of them.

Usage: python lcov_call.py COMPILER ARGUMENT...
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path


def main() -> int:
    project, words = json.loads(os.environ.pop("PHASEDIFF_PROBE_LCOV"))
    with tempfile.TemporaryDirectory() as counters:
        env = {**os.environ, "GCOV_PREFIX": counters, "LLVM_PROFILE_FILE": f"{counters}/%p.profraw"}
        env["PHASEDIFF_COUNTERS"] = counters
        code = subprocess.run(sys.argv[1:], env=env, check=False).returncode
        # gcov wants the notes that the C compiler wrote beside each file of counts.
        for counts in list(Path(counters).rglob("*.gcda")):
            notes = counts.with_suffix(".gcno")
            notes.symlink_to("/" / notes.relative_to(counters))
        command = [word.replace("{out}", counters) for word in words]
        made = subprocess.run(command, cwd=project, env=env, capture_output=True, check=False)
    text = made.stdout if made.returncode == 0 else b"failed:" + made.stderr
    sys.stderr.buffer.write(b"\0phasediff:%s\0\n" % base64.b64encode(zlib.compress(text)))
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main())
