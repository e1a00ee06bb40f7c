"""The pages' tables are current, their links lead somewhere, and the shell replies as they show."""

import re

import pytest

from litegf.host.reference import refreshed
from litegf.host.transport.shell import CommandError
from tests.manual.pages import PAGES, blocks
from tests.programs import ROOT

EXCHANGES = [
    pytest.param(command, reply.splitlines(), id=f"{page.stem}-{command[:24]}")
    for page, block in blocks("console")
    for command, reply in re.findall(r"(?m)^litegf> (.*)\n((?:(?!litegf> ).*\n)*)", block)
]


def test_generated_tables_are_current():
    stale = [page.name for page in PAGES if refreshed(page) != page.read_text()]
    assert not stale, "run `make docs`"


def leads_somewhere(page, path, anchor):
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
    return anchor in (re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings)


def test_links_lead_somewhere():
    links = [
        (page, *link)
        for page in (*PAGES, ROOT / "CHANGELOG.md", ROOT / "tests/README.md")
        for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert links and [link for link in links if not leads_somewhere(*link)] == []


def comparable(lines):
    """Without progress, and without the counts of cycles, which move with the firmware's layout."""
    return [re.sub(r"(?<=cycles: )\d+$", "", line) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(("command", "expected"), EXCHANGES)
def test_console_examples(soc, command, expected):
    try:
        reply = soc.command(command)
    except CommandError as error:
        reply = error.reply
    # An example may cut a long value short with "...".
    pattern = re.escape("\n".join(comparable(expected))).replace(r"\.\.\.", r"\w*")
    assert re.fullmatch(pattern, "\n".join(comparable(reply.lines)))
