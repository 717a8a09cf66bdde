"""The Python objects that a Sphinx page declares, each under its full name."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from docsbot.pages.rst import Directive, Outline, indent_of
from docsbot.pages.signatures import Signature, parse_signature

_CLASSES = ("class", "exception")
_MEMBERS = ("method", "classmethod", "staticmethod", "decoratormethod", "attribute", "property")
_OBJECTS = ("function", "decorator", "data", *_CLASSES, *_MEMBERS)


class Declaration(Struct, frozen=True):
    """One signature of a directive such as `.. py:function::`. A directive may have several, for overloads."""

    api: str
    kind: str
    signature: Signature
    body: range
    """The lines from the directive to the next one that declares something."""

    @property
    def is_member(self) -> bool:
        return self.kind in _MEMBERS


def find_declarations(outline: Outline, lines: Sequence[str]) -> list[Declaration]:
    """Python is Sphinx's default domain, so `.. function::` counts too, unless the page names another."""
    domain, module = "py", ""
    classes: list[tuple[int, str]] = []
    found: list[tuple[int, str, str, Signature]] = []
    for directive in outline.directives:
        prefix, _, kind = directive.name.rpartition(":")
        if kind == "default-domain":
            domain = directive.argument
        elif (prefix or domain) == "py" and kind in ("module", "currentmodule"):
            module = "" if directive.argument == "None" else directive.argument
        elif (prefix or domain) == "py" and kind in _OBJECTS:
            indent, header = indent_of(lines[directive.line - 1]), _header(directive, outline, lines)
            classes = [(depth, name) for depth, name in classes if depth < indent]
            option = re.search(r"(?m)^\s*+:module:[ \t]*+(\S*)", "\n".join(header))
            owner = classes[-1][1] if classes else option[1] if option else module
            signatures = list(_signatures(directive, header))
            found += ((directive.line, _full_name(owner, each.name), kind, each) for each in signatures)
            if kind in _CLASSES and signatures:
                classes.append((indent, found[-1][1]))
    starts = sorted({line for line, *_ in found})
    ends = dict(zip(starts, [*starts[1:], len(lines) + 1], strict=False))
    return [Declaration(api, kind, signature, range(line, ends[line])) for line, api, kind, signature in found]


def _header(directive: Directive, outline: Outline, lines: Sequence[str]) -> list[str]:
    last = directive.line
    while outline.kinds.get(last + 1) == "verbatim":
        last += 1
    return [directive.argument, *lines[directive.line : last]]


def _signatures(directive: Directive, header: Sequence[str]) -> Iterator[Signature]:
    first = signature = parse_signature("\n".join(header), directive.line, directive.column)
    # A description that lacks its blank line is no signature, so a further one must have brackets or a dotted name.
    while signature and (signature is first or signature.parameters is not None or "." in signature.name[:-1]):
        yield signature
        signature = parse_signature(
            "\n".join(header[signature.end_line - directive.line + 1 :]), signature.end_line + 1
        )


def _full_name(owner: str, name: str) -> str:
    """A name may repeat its owner, whole or in part: `Layer.forward` within the class `lib.Layer`."""
    parts = owner.split(".") if owner else []
    repeated = next((n for n in range(len(parts)) if name.startswith(".".join([*parts[n:], ""]))), len(parts))
    return ".".join([*parts[:repeated], name])
