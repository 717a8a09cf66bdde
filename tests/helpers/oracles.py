"""What independent parsers see in a page, apart from the spacing and punctuation of its prose."""

import re
from unicodedata import normalize

from docutils import nodes
from docutils.core import publish_doctree
from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt().enable("table")
_QUIET = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "syntax_highlight": "none"}


def _words(text):
    return re.sub(r"\s", "", normalize("NFKC", text).replace("。", "."))


def _code(text):
    """A comment is prose, and the spaces at the end of a line are the subject of a rule."""
    text = re.sub(r"(?m)[ \t]+$", "", text)
    return re.sub(r"(?m)^\s*# .*", lambda comment: _words(comment[0]), text).rstrip("\n")


def markdown_structure(text):
    def seen(tokens):
        for token in tokens:
            if token.type == "text":
                yield from _words(token.content)
            elif token.type.startswith("html"):
                yield re.findall(r"<[^<>]*[^<>\s]|&#?\w+;", re.sub(r"(?m)[ \t]+$", "", token.content))
            elif token.children is None:
                yield token.type, token.tag, token.info.strip(), token.attrs, _code(token.content)
            else:
                yield token.type, token.attrs.get("src")
                yield from seen(token.children)

    return list(seen(MARKDOWN.parse(text)))


def rst_tree(text):
    return publish_doctree(text, settings_overrides=_QUIET)


def rst_structure(text):
    def seen(node):
        if isinstance(node, nodes.Text):
            yield from _words(node)
        elif isinstance(node, nodes.system_message):
            # An underline that is too short still makes a title, and a fix lengthens it.
            yield from [node["level"]] * ("too short" not in node.astext())
        elif isinstance(node, nodes.FixedTextElement | nodes.literal | nodes.math):
            yield node.tagname, node.astext()
        else:
            yield node.tagname, node.get("refuri"), node.get("uri")
            for child in node.children:
                yield from seen(child)

    return list(seen(rst_tree(text)))
