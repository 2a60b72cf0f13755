"""The one thing that the parser needs from a `package.toml`: where the package's modules start."""

from phasediff_oracles.milktea.stage0 import files
from phasediff_oracles.milktea.stage0.scanner import BLANKS


def source_root(folder: str) -> str:
    if written := setting(files.read_source(f"{folder}/package.toml").text, "[package]", "source_root"):
        return files.absolute(f"{folder}/{written}")
    return f"{folder}/src" if files.exists(f"{folder}/src/.") else folder


def setting(manifest: str, heading: str, key: str) -> str:
    """The text between the quotes of a line `key = "text"` under a heading, or the empty string."""
    under_heading = False
    for line in manifest.split("\n"):
        name, _, value = (part.strip(BLANKS) for part in line.partition("="))
        if name.startswith("["):
            under_heading = name.startswith(heading)
        elif under_heading and name == key:
            return value and value[1:].partition(value[0])[0]
    return ""
