import pytest

from docsbot.evidence.links import MAX_LINKS, Link, find_links
from docsbot.model.settings.evidence import EvidenceSettings

URL = "https://gitcode.com/Acme/torch/pull/120"
SETTINGS = EvidenceSettings(link_keys={"CORE_PR": "Acme/core"})


@pytest.mark.parametrize(
    "text",
    [f"v2.7.1: {URL}", f"- v2.7.1：{URL}。", f"- '2.7.1' {URL}/files", f"v2.7.1[tests #120]({URL})", f"见{URL}的用例",
     f"| v2.7.1 | {URL} |", URL.replace("pull", "merge_requests"), f"{URL}#note_7 {URL}?ref=x"],
)  # fmt: skip
def test_addresses_in_every_form(text):
    assert find_links(text, SETTINGS) == [Link(120, "Acme/torch", "gitcode.com")]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("用例见#120。", [Link(120)]),
        ("!120", [Link(120)]),
        ("关联 PR：Acme/core#7", [Link(7, "Acme/core")]),
        ("CORE_PR=7\r\n", [Link(7, "Acme/core")]),
        ("Fixes #9, https://gitcode.com/Acme/torch/issues/9", []),
        (f"<!-- for example {URL} --> &#10004; colour #12ab34", []),
    ],
)
def test_short_forms(text, links):
    assert find_links(text, SETTINGS) == links


def test_addresses_win_when_there_are_too_many_links():
    links = find_links(" ".join(f"#{number}" for number in range(1, 99)) + f" {URL}", SETTINGS)
    assert (len(links), links[0].number) == (MAX_LINKS, 120)
