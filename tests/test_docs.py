"""The manual's links lead somewhere, and its lists keep up with the product."""

import re

from anywarp.cli import COMMANDS
from support import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    return re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", prose(page)))


def test_every_link_leads_somewhere():
    broken = []
    for page in (README, *PAGES):
        for name, anchor in links(page):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken


def test_the_readme_lists_every_page():
    assert {ROOT / name for name, _ in links(README)} >= set(PAGES)


def test_every_command_is_listed():
    page = (ROOT / "docs/commands.md").read_text()
    assert not [name for name in COMMANDS if f"`anywarp {name}" not in page]
