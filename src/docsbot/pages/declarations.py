"""The Python objects that a Sphinx page declares, each under its full name."""

import re
from collections.abc import Container, Iterator, Sequence

from msgspec import Struct

from docsbot.pages.rst import Directive, Outline, indent_of
from docsbot.pages.signatures import Signature, parse_signature

_MOST_LINES = 200
"""Of one signature."""
_CLASSES = ("class", "exception")
_MEMBERS = ("method", "classmethod", "staticmethod", "decoratormethod", "attribute", "property")
_BASE_CLASS = re.compile(r"(?:\w++\.)*+[A-Z][A-Za-z]\w*+(?:\[.*\])?|object|dict|list|tuple|set|str|int|metaclass=.*")
_OBJECTS = ("function", "decorator", "data", *_CLASSES, *_MEMBERS)


class Declaration(Struct, frozen=True):
    """One signature of a directive such as `.. py:function::`. A directive may have several, for overloads."""

    api: str
    kind: str
    signature: Signature
    body: range
    """The lines from the directive to the next one that declares something."""

    @property
    def shows_parameters(self) -> bool:
        """Some projects write a class with its bases, as in `class:: Circle(Shape)`."""
        parameters = self.signature.parameters
        has_bases = self.kind in _CLASSES and parameters and all(_BASE_CLASS.fullmatch(p.text) for p in parameters)
        return parameters is not None and not has_bases


def find_declarations(outline: Outline, lines: Sequence[str]) -> list[Declaration]:
    """Python is Sphinx's default domain, so `.. function::` counts too, unless the page names another."""
    domain, module = "py", ""
    classes: list[tuple[int, str]] = []
    class_names: set[str] = set()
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
            owner = classes[-1][1] if classes else ""
            for signature in _signatures(directive, header):
                name = _with_class(owner, signature.name)
                # A method that stands outside its class's directive does not say whose it is.
                if "." in name or kind not in _MEMBERS:
                    api = _with_module(option[1] if option else module, name, class_names if kind in _MEMBERS else ())
                    found.append((directive.line, api, kind, signature))
                if kind in _CLASSES:
                    classes.append((indent, name))
                    class_names.add(name)
    starts = sorted({line for line, *_ in found})
    ends = dict(zip(starts, [*starts[1:], len(lines) + 1], strict=False))
    return [Declaration(api, kind, signature, range(line, ends[line])) for line, api, kind, signature in found]


def _header(directive: Directive, outline: Outline, lines: Sequence[str]) -> list[str]:
    last = directive.line
    while outline.kinds.get(last + 1) == "verbatim":
        last += 1
    return [directive.argument, *lines[directive.line : last]]


def _signatures(directive: Directive, header: Sequence[str]) -> Iterator[Signature]:
    start = 0
    while text := "\n".join(header[start : start + _MOST_LINES]):
        signature = parse_signature(text, directive.line + start, 0 if start else directive.column)
        # A description that lacks its blank line is no signature, so a further one must have brackets or a dotted name.
        if not signature or (start and signature.parameters is None and "." not in signature.name[:-1]):
            return
        yield signature
        start = signature.end_line - directive.line + 1


def _with_class(owner: str, name: str) -> str:
    """A member may repeat the name of its class."""
    _, repeated, member = f".{name}".partition(f".{owner.rpartition('.')[2]}.")
    return f"{owner}.{member if repeated else name}" if owner else name


def _with_module(module: str, name: str, classes: Container[str]) -> str:
    """A name that starts with the module's package is whole already, unless a class has the package's name too."""
    package = module.partition(".")[0]
    is_whole = name.startswith(f"{package}.") and not (package in classes and name.count(".") == 1)
    return f"{module}.{name}" if module and not is_whole else name
