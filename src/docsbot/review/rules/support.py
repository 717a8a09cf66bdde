"""The rules for pages in version directories, and those among them that look at a page as a whole."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from posixpath import basename

from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Language, Message
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.blocks import entry_key
from docsbot.pages.entries import LAYOUTS
from docsbot.review.rules.files import CONFLICT_MARKER, conflict_findings
from docsbot.review.rules.support_form import EXAMPLE_TABLE, INSPECTIONS, form_findings
from docsbot.review.rules.support_losses import REMOVED, WITHDRAWN, loss_findings
from docsbot.review.silencing import MARKER, is_silenced
from docsbot.site.entry_changes import PageChange
from docsbot.site.menus import Menus
from docsbot.site.placeholders import expand, other_version_links

_NEW_FORM = "### torch.{}\n\n**支持情况**：\n\n|硬件|是否支持|\n|--|--|\n|Ascend 950DT|✔|\n\n"

WRONG_VERSION = Rule(
    "links/wrong-version",
    "error",
    Message("A link leads to another version's docs.", "链接指向了其他版本的文档。"),
    bad="[torch.abs](https://pytorch.org/docs/2.7/torch.html) (2.12)",
    good="[torch.abs](https://pytorch.org/docs/2.12/torch.html) (2.12)",
)
DUPLICATE = Rule(
    "support/duplicate",
    "error",
    Message("An API is listed twice on one page.", "同一页面中重复列出了同一个 API。"),
    bad=f"{EXAMPLE_TABLE}|torch.abs|是|-|\n|torch.abs|否|-|",
    good=f"{EXAMPLE_TABLE}|torch.abs|是|-|",
)
OLD_LAYOUT = Rule(
    "support/old-layout",
    "warning",
    Message(
        "An entry is written in an older layout than the rest of its page.", "条目使用了比本页其他条目更旧的格式。"
    ),
    bad=_NEW_FORM.format("abs") + "### torch.add\n\n**是否支持**：是",
    good=_NEW_FORM.format("abs") + _NEW_FORM.format("add").strip(),
)
MENU = Rule(
    "links/menu",
    "warning",
    Message(
        "A menu or an index lacks a new page, or lists one that is gone.",
        "目录或索引页缺少新页面，或仍列有已删除的页面。",
    ),
)

BLOCKS_SYNC = {WRONG_VERSION.id, DUPLICATE.id, CONFLICT_MARKER.id, *(rule.id for rule, _ in INSPECTIONS)} - {
    "support/stray-field"
}
"""The faults that make a page say something wrong, or nothing. Sync does not copy from a page that gains one."""

_UNLISTED = Message("Add the new page {page} to {menus}.", "请把新页面 {page} 加入 {menus}。")
_STILL_LISTED = Message("{page} is gone, but still listed in {menus}.", "{page} 已不存在，却仍列在 {menus} 中。")
_WRONG_VERSION = Message(
    "This link leads to the docs of {found}, not to this version's.", "该链接指向 {found} 的文档，而不是本版本的。"
)
_WRONG_VERSION_OF = Message(
    "The link of {api} leads to the docs of {found}, not to this version's.",
    "{api} 的链接指向 {found} 的文档，而不是本版本的。",
)
_DUPLICATE = Message("{api} is listed twice on this page.", "{api} 在本页中重复出现。")
_OLD_LAYOUT = Message(
    "{api} is written in an older layout than this page uses. Write it like its neighbours.",
    "{api} 使用了旧格式，请与本页其他条目保持一致。",
)


def support_rules() -> list[Rule]:
    return [
        WRONG_VERSION,
        MENU,
        REMOVED,
        WITHDRAWN,
        DUPLICATE,
        OLD_LAYOUT,
        *(rule for rule, _ in INSPECTIONS),
        CONFLICT_MARKER,
    ]


def review_support(pages: Sequence[PageChange], head: Tree, settings: Settings) -> Iterator[Finding]:
    menus = Menus(head, settings.versions.menus)
    for page in pages:
        lines = page.new.text.split("\n") if MARKER in page.new.text else None
        for finding in _review_page(page, menus, settings):
            if not lines or not is_silenced(finding.rule, lines, finding.line, ()):
                yield finding


def _review_page(page: PageChange, menus: Menus, settings: Settings) -> Iterator[Finding]:
    language = settings.language
    yield from conflict_findings(page.path, page.old.text, page.new.text, language)
    yield from _wrong_versions(page, settings.versions.links, language)
    yield from form_findings(page, language)
    yield from _menu_faults(page, menus, language)
    if page.entries:
        yield from loss_findings(page, language)
        yield from _duplicates(page, language)
        yield from _old_layouts(page, language)


def _wrong_versions(page: PageChange, links: Sequence[str], language: Language) -> Iterator[Finding]:
    found_links = list(other_version_links(page.new.text, page.version, links))
    if not found_links:
        return
    known = {found[0] for _, found, _ in other_version_links(page.old.text, page.version, links)}
    lines = page.new.text.split("\n")
    for number, on_line in groupby((link for link in found_links if link[1][0] not in known), itemgetter(0)):
        line, api = lines[number - 1], page.new.name_at(number)
        for _, found, own in on_line:
            line = line.replace(found[0], found[0].replace(found[1], own, 1))
        message = (_WRONG_VERSION_OF if api else _WRONG_VERSION).format(language, api=api, found=found[1])
        yield WRONG_VERSION.finding(message, page.path, number, api=api or None, suggestion=expand(line, page.version))


def _menu_faults(page: PageChange, menus: Menus, language: Language) -> Iterator[Finding]:
    gone, is_new = page.former_path, bool(page.new.text) and (not page.old.text or bool(page.former_path))
    for message, path, stale in (
        (_UNLISTED, page.path, menus.lacking(page.version, page.path) if is_new else []),
        (_STILL_LISTED, gone or "", menus.listing(page.version, gone) if gone else []),
    ):
        if stale:
            yield MENU.finding(message.format(language, page=basename(path), menus=[*map(basename, stale)]), page.path)


def _duplicates(page: PageChange, language: Language) -> Iterator[Finding]:
    added = {
        change.new.name: change.new
        for change in page.entries
        if change.new and (not change.old or change.old.name != change.new.name)
    }
    for name, entry in added.items():
        if len(page.new.named[entry_key(name)]) > max(len(page.old.named.get(entry_key(name), ())), 1):
            yield DUPLICATE.finding(_DUPLICATE.format(language, api=name), page.path, entry.line, api=name)


def _old_layouts(page: PageChange, language: Language) -> Iterator[Finding]:
    for change in page.entries:
        entry = change.new
        if not entry or not entry.support or (change.old and change.old.layout == entry.layout):
            continue
        if LAYOUTS.index(entry.layout) < LAYOUTS.index(page.new.usual_layout or entry.layout):
            message = _OLD_LAYOUT.format(language, api=entry.name)
            yield OLD_LAYOUT.finding(message, page.path, entry.line, api=entry.name)
