"""Links that lead to another version's docs."""

import re
from collections.abc import Iterator

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.review.page import DocsPage
from docsbot.review.rule import replace, rule
from docsbot.site.generators.base import below
from docsbot.site.placeholders import other_version_links, own_number
from docsbot.site.site import open_site
from docsbot.site.spelling import respelled
from docsbot.sync.references_transfer import Location, counterpart

_WRONG_VERSION = Message(
    "This link leads to the docs of {found}, not to this version's.", "该链接指向 {found} 的文档，而不是本版本的。"
)
_LEFT_BEHIND = Message(
    "This link still leads into {directory}, which this version was copied from.",
    "本版本复制自 {directory}，该链接仍指向原版本的页面。",
)
_WRONG_VERSION_OF = Message(
    "The link of {api} leads to the docs of {found}, not to this version's.",
    "{api} 的链接指向 {found} 的文档，而不是本版本的。",
)


@rule(
    "links/wrong-version",
    "error",
    DocsPage,
    Message("A link leads to another version's docs.", "链接指向了其他版本的文档。"),
    "blocks sync",
    bad="[torch.abs](https://pytorch.org/docs/2.7/torch.html) (2.12)",
    good="[torch.abs](https://pytorch.org/docs/2.12/torch.html) (2.12)",
)
def wrong_version(page: DocsPage) -> Iterator[Violation]:
    if not (page.parsed and page.version):
        return
    for number, link, own in other_version_links(page.parsed.text, page.version, page.site.version_links):
        api, start = page.parsed.name_at(number), link.string[link.start() : link.end(1)]
        places = re.finditer(rf"{re.escape(start)}(?![.0-9])", page.line(number))
        edits = tuple(TextEdit(number, place.end() - len(link[1]), place.end(), own) for place in places)
        message = (_WRONG_VERSION_OF if api else _WRONG_VERSION)(api=api, found=link[1])
        yield Violation(number, message, edits, api=api or None, key=link[0])
    if page.other and not page.is_base:
        yield from _left_behind(page, page.other)


def _left_behind(page: DocsPage, origin: DocsPage) -> Iterator[Violation]:
    """In a new version's page, the links that stayed within the version that it was copied from, and still do."""
    if not (page.version and origin.version) or page.version.label == origin.version.label:
        return
    tree = page.review.change.head
    site = open_site(tree, page.review.settings)
    source, target = Location(tree, origin.path, origin.version), Location(tree, page.path, page.version)
    for reference in site.hypertext(page.path).references:
        path = site.leads_to(reference, page.path)
        if not path or not below(origin.version.directory, path) or below(page.version.directory, path):
            continue
        # A line that names the other release means to link there.
        is_meant = re.search(own_number(origin.version), re.sub(r"[^\s(\[]*/[^\s)]*+", "", page.line(reference.line)))
        twin = None if is_meant or reference.written not in origin.text else counterpart(path, source, target, site)
        if twin and (address := respelled(site, page.path, reference, twin)):
            edit = replace(reference.line, reference.column, reference.written, address)
            yield Violation(reference.line, _LEFT_BEHIND(directory=origin.version.directory), (edit,))
