"""The rule about which APIs a mapping page is for."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from docsbot.model.findings import TextEdit, Violation
from docsbot.model.messages import Message
from docsbot.pages.markdown_blocks import Span
from docsbot.projects.paddle.mapping_page import Api
from docsbot.projects.paddle.pages import MappingPage
from docsbot.projects.paddle.rules.api_names import WRONG_FILE, WRONG_SIGNATURE, WRONG_TITLE
from docsbot.projects.paddle.rules.mapping_links import NO_HEADING
from docsbot.review.rule import replace, rule, violation

DISAGREE = Message(
    "The heading names {heading}, but the signature below it names {signature}.",
    "小标题写的是 {heading}，其下的签名却是 {signature}。",
)
WRONG_LINK = Message("The link of {api} seems to lead to {other}.", "{api} 的链接似乎指向了 {other}。")


@rule(
    "mapping/name",
    "error",
    MappingPage,
    Message(
        "A page's file name, title, headings, links and signatures do not name the same APIs.",
        "文件名、标题、小标题、链接和签名指向的 API 不一致。",
    ),
    bad="## [ 无参数 ]torch.hypot\n### [torch.hypot](https://example.org)\n```python\ntorch.split()\n```\n",
    good="## [ 无参数 ]torch.hypot\n### [torch.hypot](https://example.org)\n```python\ntorch.hypot()\n```\n",
)
def mapping_name(page: MappingPage) -> Iterator[Violation]:
    title, comparisons = page.mapping.title, page.mapping.comparisons
    named = page.mapping.api
    if title.name and named and named != page.api:
        # A page copied from a sibling also agrees with itself, but then the sibling exists.
        agrees = comparisons and comparisons[0].source.name == named
        if agrees and page.has_new_path and named not in page.site.mapped_apis:
            yield violation(title.line, WRONG_FILE, written=named, api=page.api)
            return
        edit = _renamed(page, title.line, title.name, page.api)
        yield violation(title.line, WRONG_TITLE, edit, written=named, api=page.api)
    for comparison in comparisons:
        source = comparison.source
        if _is_of_the_target(source, page):
            # The source's section is missing or comes second. Renaming this one would make a false one of it.
            yield violation(source.line, NO_HEADING, heading=f"### [{page.api}](…)")
            continue
        yield from _source(source, page)
        if comparison.target:
            yield from _target(comparison.target, page)


def _is_of_the_target(api: Api, page: MappingPage) -> bool:
    packages = {name.partition(".")[0] for name in (api.name, api.signature.name if api.signature else api.name)}
    style = page.settings.api
    is_foreign = page.api.partition(".")[0] not in packages
    return bool(style and is_foreign and all(page.site.files.kind(f"{style.dir}/{name}") for name in packages))


def _source(api: Api, page: MappingPage) -> Iterator[Violation]:
    if api.name != page.api:
        edit = _renamed(page, api.line, api.written, page.api)
        yield violation(api.line, WRONG_TITLE, edit, written=api.name, api=page.api)
    if (signature := api.signature) and signature.name != page.api:
        edit = replace(signature.line, signature.column, signature.name, page.api)
        yield violation(signature.line, WRONG_SIGNATURE, edit, written=signature.name, api=page.api)
    yield from _link(api, page.api, page)


def _target(api: Api, page: MappingPage) -> Iterator[Violation]:
    """Nothing says which API is meant here but the heading, the link and the signature, so two outvote one."""
    meant, url = api.name, api.url.text if api.url else ""
    if (signature := api.signature) and signature.name != api.name:
        is_outvoted = _leads_elsewhere(url, api.name, page) and not _leads_elsewhere(url, signature.name, page)
        if is_outvoted or api.name == page.api:
            meant, line = signature.name, api.line
            edit = _renamed(page, line, api.written, meant)
        else:
            line = signature.line
            edit = replace(line, signature.column, signature.name, meant)
        yield violation(line, DISAGREE, edit, heading=api.name, signature=signature.name)
    yield from _link(api, meant, page)


def _link(api: Api, name: str, page: MappingPage) -> Iterator[Violation]:
    if api.url and (other := _leads_elsewhere(api.url.text, name, page)):
        right = page.site.api_url(name)
        edit = replace(api.line, api.url.column, api.url.text, right) if right else None
        yield violation(api.line, WRONG_LINK, edit, api=name, other=other, severity="warning")


def _leads_elsewhere(url: str, api: str, page: MappingPage) -> str | None:
    """The other API that the address names, if it names one at all, in its file or in its fragment."""
    address, _, fragment = unquote(url).partition("#")
    *folders, file = address.partition("?")[0].split("/")
    stem = file.partition(".html")[0]
    stem = page.settings.api.without_suffixes(stem) if page.settings.api else stem
    *owners, name = map(_words, api.split("."))
    if f"-{_words(stem)}".endswith(f"-{name}") or f"-{name}-" in f"-{_words(fragment)}-":
        return None
    is_own_page = not set(folders).isdisjoint(page.style.reference_folders)
    if is_own_page and _words(stem.rpartition(".")[2]) not in (*owners, "overview", "index", ""):
        return stem
    names_a_member = "." in fragment or (is_own_page and "-" in fragment and not fragment.endswith(_words(stem)))
    return fragment if names_a_member and _words(fragment.rpartition(".")[2]) not in owners else None


def _words(name: str) -> str:
    """As Sphinx spells a name in a fragment."""
    return "-".join(re.findall("[a-z0-9]+", name.lower()))


def _renamed(page: MappingPage, line: int, written: Span, name: str) -> TextEdit | None:
    """None when other text runs on from the name, since it is then unclear where the name ends."""
    end = written.column + len(written.text)
    rest = page.line(line)[end:]
    if rest[:1].isalnum() or ("." not in written.text and rest.lstrip(" `*")[:1] not in ("", "]")):
        return None
    return replace(line, written.column, written.text, name if rest.startswith("`") else name.replace("__", r"\_\_"))
