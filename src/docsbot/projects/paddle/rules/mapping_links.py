"""Rules for the links in the headings of a mapping page."""

import re
from collections.abc import Iterator

from docsbot.model.findings import Violation
from docsbot.model.messages import Message
from docsbot.projects.paddle.mapping_page import Api
from docsbot.projects.paddle.pages import MappingPage
from docsbot.review.rule import insert, replace, rule, violation

NOT_AN_ADDRESS = Message(
    "The link of {api} is {url}, which is not a web address. Link to the API's documentation.",
    "{api} 的链接 {url} 不是有效的网址，请改为该 API 的文档地址。",
)
NO_HEADING = Message("The first heading should have the form {heading}.", "第一个小标题应形如 {heading}。")
EMPTY = Message("The link of {api} is empty.", "{api} 的链接为空。")
PINNED = Message("Link to {stable}, not to version {version}.", "请链接到 {stable}，不要固定在 {version} 版本。")


@rule(
    "mapping/link",
    "error",
    MappingPage,
    Message("An API's heading does not link to a web address.", "API 小标题的链接不是有效的网址。"),
    bad="### [torch.hypot](ci.example.org/job/479)\n",
    good="### [torch.hypot](https://pytorch.org/docs/stable/generated/torch.hypot.html)\n",
)
def invalid_link(page: MappingPage) -> Iterator[Violation]:
    if not page.mapping.comparisons:
        yield violation(page.mapping.title.line, NO_HEADING, heading=f"### [{page.api}](…)", severity="warning")
    sources = {comparison.source.line for comparison in page.mapping.comparisons}
    for api in _apis(page):
        if not api.url or re.match(r"<?https?://[^\s/]", api.url.text):
            continue
        # A heading that its signature contradicts may be about to change.
        right = page.site.api_url(api.name) if not api.signature or api.signature.name == api.name else None
        if api.url.text:
            edit = replace(api.line, api.url.column, api.url.text, right) if right else None
            yield violation(api.line, NOT_AN_ADDRESS, edit, api=api.name, url=api.url.text)
        else:
            # Many of the target's methods have no page to link to.
            edit = insert(api.line, api.url.column, right) if right else None
            yield violation(
                api.line, EMPTY, edit, api=api.name, severity="warning" if right or api.line in sources else "note"
            )


@rule(
    "mapping/pinned-link",
    "note",
    MappingPage,
    Message(
        "A link leads to one version's docs, not to the stable ones.", "链接指向固定版本的文档，而不是 stable 文档。"
    ),
    bad="### [torch.hypot](https://pytorch.org/docs/1.13/generated/torch.hypot.html)\n",
    good="### [torch.hypot](https://pytorch.org/docs/stable/generated/torch.hypot.html)\n",
)
def pinned_link(page: MappingPage) -> Iterator[Violation]:
    for api in _apis(page):
        for link in page.style.stable_links:
            site, _, stable = link.rstrip("/").rpartition("/")
            if api.url and (pinned := re.match(rf"{re.escape(site)}/(\d[\d.]*+)/", api.url.text)):
                edit = replace(api.line, api.url.column + pinned.start(1), pinned[1], stable)
                yield violation(api.line, PINNED, edit, stable=stable, version=pinned[1])


def _apis(page: MappingPage) -> list[Api]:
    return [api for comparison in page.mapping.comparisons for api in (comparison.source, comparison.target) if api]
