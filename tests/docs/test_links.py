"""The manual's links, and the paths that it and the code name, lead somewhere."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Each local link's file and anchor."""
    for target in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_and_anchor_resolves():
    broken = [
        f"{page.name}: {file}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme, *manual = (page.resolve() for page in PAGES)
    assert manual
    assert set(manual) - {file for file, _ in links(readme)} == set()


def test_paths_named_in_the_manual_and_in_the_code_exist():
    code = [
        file for top in ("harness", "oracles", "benchmarks") for file in (CHECKOUT / top).rglob("*.[pr][yb]")
    ]
    named = {
        path
        for page in PAGES
        for path in re.findall(r"[` ]((?:harness|oracles|benchmarks)/[a-z_/.]*)[` ]", prose(page))
    } | {
        path
        for file in [CHECKOUT / "Makefile", *code]
        for path in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text(encoding="utf-8"))
    }
    assert named
    assert [path for path in named if not (CHECKOUT / path).exists()] == []
