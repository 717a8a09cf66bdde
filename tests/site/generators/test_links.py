import re

import pytest

from docsbot.site.breaks import dead_reference
from docsbot.site.site import LINKING_SUFFIXES
from tests.helpers.sample_sites import SITES, site_of


def verdicts(site, path):
    """For each captioned link: what its caption says, and what docsbot does."""
    references = {reference.line: reference for reference in site.hypertext(path).references}
    for number, line in enumerate(site.tree.text(path).split("\n"), 1):
        if caption := re.search(r"\b(ok|dead)\d+\b", line):
            reference = references[number]
            dead = dead_reference(site, path, reference)
            is_sound = not dead and site.leads_to(reference, path)
            yield line, caption[1], "ok" if is_sound else "dead" if dead and dead.is_certain else "unknown"


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "BOM, CRLF"])
def test_each_link_of_the_sample_site_is_judged_as_its_caption_says(name, saved):
    site = site_of({path: saved(text) for path, text in SITES[name].items()})
    found = [verdict for path in SITES[name] if path.endswith(LINKING_SUFFIXES) for verdict in verdicts(site, path)]
    assert len(found) > 10
    assert [(line, judged) for line, said, judged in found if said != judged] == []


@pytest.mark.parametrize(
    ("path", "text", "others"),
    [
        ("docs/a.mdx", "export const first = (calls) =>\n  calls[0](it);\n", {"docusaurus.config.js": ""}),
        ("content/news/a.md", "See [older ones](/news/page/2/).\n", {"hugo.toml": "baseURL = '/'\n"}),
        ("mkdocs.yml", "nav:\n  - ... | guide/*.md\n", {"docs/guide/a.md": ""}),
    ],
    ids=["JavaScript", "a list's second page", "a pattern in the menu"],
)
def test_what_only_looks_like_a_dead_reference(path, text, others):
    site = site_of({path: text, **others})
    assert not any(dead_reference(site, path, reference) for reference in site.hypertext(path).references)
