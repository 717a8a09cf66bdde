"""What MDX, Hugo, MkDocs and MyST add to Markdown, as far as it bears on references and anchors."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from docsbot.model.cache import scoped_cache
from docsbot.pages.data import FRONT_MATTER
from docsbot.pages.hypertext import Hypertext, Positions, Reference, ReferenceKind
from docsbot.pages.markdown_links import blotted, read_markdown
from docsbot.pages.markup import masked

COMPUTED = "\x02"
"""Stands for text that only the build can fill in."""
DASH = "\N{EN DASH}"

# Most pages are the same in several versions, and on both sides of a change.
_PAGES_KEPT = 2048
_CODE_SPAN = r"(?<!`)(`++)[^\n]{1,500}?(?<!`)\1(?!`)"
_IMPORT = r"""(?m)^(?:import\s++(?:[^'";]{1,500}?\sfrom\s++)?)['"]([^'"\n]++)['"]"""
_EXPORT = r"(?m)^export (?:const|let|function|class|default)\b.*+(?:\n.++)*+"
_REQUIRE = r"""\{[^{}\n]{0,80}?\brequire\(\s*+['"]([^'"\n]++)['"]\s*+\)"""
_COMMENT_ID = r"(?m)^([ \t]*+#++ .*?)(?:\{/\*|<!--) *+(#[^\s*]++) *+(?:\*/\}|-->)[ \t]*+$"
_SHORTCODE = r"(?s)\{\{[<%](?:(?!\{\{[<%]).){0,2000}?[>%]\}\}"
_HUGO_REF = r"""\{\{[<%]\s*+(?:rel)?ref\s++(?:path=)?["`]?([^"`\s>%]++)["`]?\s*+[>%]\}\}"""
_HUGO_FIGURE = r"""\{\{[<%]\s*+figure\s[^{}]*?(?<![\w-])src="([^"]++)\""""
_HUGO_CODE = r"(?s)\{\{[<%]\s*+(highlight|code|comment|mermaid)\b.*?(?:\{\{[<%]\s*+/\s*+\1\s*+[>%]\}\}|\Z)"
_SHORTCODES_WITHOUT_ANCHORS = ("figure", "param", "ref", "relref", "youtube", "vimeo")
_ATTRIBUTE_ID = r"\{:?[^{}#\n]{0,200}?(?<![^\s{:])(?:#|id=\"?)([^\s{}\"]++)[^{}\n]*+\}"
_MYST_KINDS: dict[str, ReferenceKind] = {
    **dict.fromkeys(("include", "literalinclude", "download"), "include"),
    **dict.fromkeys(("image", "figure"), "image"),
    "doc": "document",
    "ref": "label",
}


@scoped_cache(_PAGES_KEPT)
def read_mdx(text: str) -> Hypertext:
    """MDX has no indented code, and reads Markdown inside tags."""
    with_ids = re.sub(_COMMENT_ID, lambda found: f"{found[1]}{{{found[2]}}}".ljust(len(found[0])), text)
    unwrapped = re.sub(r"(?ms)^(`{3,}+)mdx-code-block\n(.*?)(^\1$|\Z)", _without_fence, with_ids)
    visible = blotted(r"(?s)\{/\*.*?(?:\*/\}|\Z)", _visible(unwrapped))
    flush = re.sub(r"(?m)^[ \t]++", "", blotted(_EXPORT, visible))
    # Any character before a tag keeps it from opening a block of raw HTML.
    page = read_markdown(text, re.sub(r"(?m)^(?=<)", COMPUTED, flush))
    code, positions = blotted(_CODE_SPAN, visible), Positions(text)
    imports = [
        # Formatters escape the underscore of a partial's name, and JavaScript reads past that.
        replace(positions.reference("include", found), address=found[1].replace("\\", ""))
        for found in (*re.finditer(_IMPORT, code), *re.finditer(_REQUIRE, code))
    ]
    components = set(re.findall(r"<([A-Z][\w.]*+)[^<>]*?/>", code)) - {"TOCInline", "DocCardList"}
    partials = re.findall(r"""(?m)^import\s++(\w++)[^'"\n]*+['"][^'"\n]*?\.mdx?['"]""", code)
    # A tag that holds an expression is no HTML to the parser.
    ids = re.findall(r"""<[A-Za-z][^<>]*?\sid=["']([^"'\n]++)["']""", code)
    return _with(page, imports, ids, components - set(partials))


@scoped_cache(_PAGES_KEPT)
def read_hugo(text: str) -> Hypertext:
    """Shortcodes run before Markdown is read, even in a code fence."""
    prose = blotted(_HUGO_CODE, text)
    # The typographer turns two hyphens into a dash, which an anchor drops.
    typeset = re.sub(r"(?m)^#++ .*--.*+", _with_dashes, blotted(_SHORTCODE, prose, COMPUTED))
    page = read_markdown(text, typeset)
    positions = Positions(text)
    references = [
        *(positions.reference("document", found) for found in re.finditer(_HUGO_REF, prose)),
        *(positions.reference("html", found) for found in re.finditer(_HUGO_FIGURE, prose)),
    ]
    paired = re.findall(r"\{\{[<%]\s*+/\s*+([\w/-]++)", prose)
    macros = [
        found[0]
        for found in re.finditer(r"(?m)^[ \t]*+\{\{[<%]\s*+(\w[\w/-]*+).*", prose)
        if found[1] not in paired and found[1] not in _SHORTCODES_WITHOUT_ANCHORS
    ]
    computed = [heading for _, heading in page.headings if COMPUTED in heading]
    return _with(page, references, re.findall(_ATTRIBUTE_ID, _visible(prose)), [*macros, *computed])


@scoped_cache(_PAGES_KEPT)
def read_python_markdown(text: str) -> Hypertext:
    """The indented body of an admonition or a tab is prose, as is what a tag marked `markdown` holds."""
    visible = _visible(text)
    blocks = r"(?m)^[ \t]*+(?:!!!|\?\?\?|===[+!]? ++\"|: |\[\^).*+(?:\n(?:[ \t].*+|(?=\n)))*+"
    flush = re.sub(blocks, lambda block: re.sub(r"(?m)^[ \t]++", "", block[0]), visible)
    page = read_markdown(text, re.sub(r"(?m)^(?=<[^<>\n]*?\smarkdown\b)", COMPUTED, flush))
    macros = re.findall(r"(?m)^[ \t]*+(?::::|===[+!]? ++\"|-++8<-++|\{[{%!]|#++ .*?\{\{).*+", visible)
    unspaced = [(len(marks), words) for marks, words in re.findall(r"(?m)^(#{1,6}+)([^\s#].*+)", visible)]
    return _with(replace(page, headings=(*page.headings, *unspaced)), (), re.findall(_ATTRIBUTE_ID, visible), macros)


@scoped_cache(_PAGES_KEPT)
def read_myst(text: str) -> Hypertext:
    positions, visible = Positions(text), _visible(text)
    roles = re.finditer(r"(?<!`)\{(doc|ref|download)\}`(?:[^`<>]*+<)?([^`<>\n]++)>?`", visible)
    directives = list(myst_directives(text))
    references = [
        positions.reference(_MYST_KINDS[found[1]], found, 2)
        for found in (*roles, *directives)
        if found[1] in _MYST_KINDS and found[2]
    ]
    labels = re.findall(r"(?m)^\(([^()\n]++)\)=[ \t]*+$", visible) + re.findall(r"(?m)^:name: ++(\S++)", text)
    macros = [found[0] for found in directives if found[1] == "eval-rst" or ":" in found[1] or "auto" in found[1]]
    return _with(read_markdown(text), references, [*labels, *re.findall(_ATTRIBUTE_ID, visible)], macros)


def myst_directives(text: str) -> Iterator[re.Match[str]]:
    """The first line of each directive, with its name and its argument as groups. Those in code are examples."""
    fences: list[str] = []
    in_code = False
    for found in re.finditer(r"(?m)^[ \t]*+(?=```|~~~|:::)[`~:]++(?:\{([\w:-]++)\})?[ \t]*+(\S*+)", text):
        fence = re.split(r"[^`~:]", found[0].lstrip())[0]
        if fences and fence.startswith(fences[-1]) and not found[1] and not found[2]:
            fences.pop()
            in_code = False
        elif not in_code:
            fences.append(fence)
            in_code = found[1].startswith("code") if found[1] else fence[0] != ":"
            if found[1] and not in_code:
                yield found


def _visible(text: str) -> str:
    return masked(blotted(FRONT_MATTER, text)).replace("\0", " ")


def _with_dashes(heading: re.Match[str]) -> str:
    literal = r"`[^`]*+`|\]\([^()]*+\)|\{[^{}]*+\}|<[^<>]*+>"
    return re.sub(rf"{literal}|(-{{2,3}})", lambda found: DASH * len(found[0]) if found[1] else found[0], heading[0])


def _without_fence(block: re.Match[str]) -> str:
    return f"{' ' * (block.start(2) - block.start() - 1)}\n{block[2]}{' ' * len(block[3])}"


def _with(page: Hypertext, references: Iterable[Reference], ids: Iterable[str], macros: Iterable[str]) -> Hypertext:
    return Hypertext((*page.references, *references), page.headings, (*page.ids, *ids), frozenset(macros))
