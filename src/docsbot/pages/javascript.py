"""The data that a JavaScript, TypeScript or JSON file exports, with its place in the file. Nothing is run."""

from typing import Any

import tree_sitter
import tree_sitter_typescript
from msgspec import Struct

from docsbot.model.cache import scoped_cache

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
# Constants that name each other can describe far more data than their file holds.
_MOST_VALUES = 200_000


class Expression(Struct, frozen=True):
    value: "str | bool | list[Expression] | dict[str, Expression] | None"
    """None for what only running the code would tell."""
    start: int
    end: int
    """The characters where it is written. For a constant, that is where the constant is defined."""
    outer: tuple[int, int]
    """Its place in the list or object that holds it, with its key."""

    def data(self) -> Any:
        if isinstance(self.value, dict):
            return {key: member.data() for key, member in self.value.items()}
        return [member.data() for member in self.value] if isinstance(self.value, list) else self.value


@scoped_cache(16)
def exported(text: str, *, is_json: bool = False) -> Expression | None:
    """The default export. None if there is none, or the file does not parse."""
    # In UTF-16 without surrogate pairs, an offset is twice the number of characters.
    source = text if text.isascii() else "".join(c if c < "\ud800" else "_" for c in text)
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_tsx()))
    root = parser.parse((f"({source})" if is_json else f" {source}").encode("utf-16-le"), encoding="utf16le").root_node
    if root.has_error or not root.named_children:
        return None
    script = _Script(f" {text} ", root)
    node = root.named_children[0].named_children[0] if is_json else script.export
    try:
        return script.evaluate(node, node) if node else None
    except RecursionError:
        return None


class _Script:
    def __init__(self, text: str, root: tree_sitter.Node) -> None:
        self._text = text
        self._constants: dict[str, tree_sitter.Node] = {}
        self._count = 0
        self.export: tree_sitter.Node | None = None
        self._declare(root)

    def evaluate(self, node: tree_sitter.Node, holder: tree_sitter.Node) -> Expression:
        self._count += 1
        if self._count > _MOST_VALUES:
            raise RecursionError
        if inner := self._stands_for(node):
            return self.evaluate(inner, holder)
        return Expression(self._value(node), *_span(node), _span(holder))

    def _declare(self, block: tree_sitter.Node) -> None:
        for statement in block.named_children:
            if statement.type == "export_statement" and any(part.type == "default" for part in statement.children):
                self.export = statement.named_children[-1]
            elif statement.type in ("export_statement", "lexical_declaration", "expression_statement"):
                self._declare(statement)
            elif statement.type == "function_declaration":
                self._constants[self._field(statement, "name")] = statement
            elif statement.type == "variable_declarator" and (value := statement.child_by_field_name("value")):
                if self._source(block).startswith("const"):
                    self._constants[self._field(statement, "name")] = value
            elif statement.type == "assignment_expression" and self._field(statement, "left") == "module.exports":
                self.export = statement.child_by_field_name("right")

    def _stands_for(self, node: tree_sitter.Node) -> tree_sitter.Node | None:
        """The expression that gives this one its value, if it is merely named, wrapped or returned."""
        if node.type in ("identifier", "shorthand_property_identifier"):
            return self._constants.get(self._source(node))
        if node.type in _WRAPPERS:
            return _parts(node)[0]
        if node.type == "call_expression" and self._field(node, "function") == "require.resolve":
            return next(iter(_parts(node.named_children[-1])), None)
        if node.type in _FUNCTIONS and (body := node.child_by_field_name("body")):
            if body.type != "statement_block":
                return body
            self._declare(body)
            return next(
                (part for last in _parts(body) if last.type == "return_statement" for part in _parts(last)), None
            )
        return None

    def _value(self, node: tree_sitter.Node) -> str | bool | list[Expression] | dict[str, Expression] | None:
        if node.type in ("true", "false"):
            return node.type == "true"
        if node.type in ("string", "template_string"):
            return self._string(node)
        if node.type == "array":
            return [member for part in _parts(node) for member in self._elements(part)]
        if node.type == "object":
            return {key: member for part in _parts(node) for key, member in self._properties(part).items()}
        return None

    def _string(self, node: tree_sitter.Node) -> str | None:
        if any(part.type == "template_substitution" for part in node.named_children):
            return None
        return "".join(
            _unescaped(self._source(part)) if part.type == "escape_sequence" else self._source(part)
            for part in node.named_children
        )

    def _elements(self, node: tree_sitter.Node) -> list[Expression]:
        if node.type != "spread_element":
            return [self.evaluate(node, node)]
        spread = self.evaluate(_parts(node)[0], node)
        return spread.value if isinstance(spread.value, list) else [spread]

    def _properties(self, node: tree_sitter.Node) -> dict[str, Expression]:
        if node.type == "spread_element":
            spread = self.evaluate(_parts(node)[0], node).value
            return spread if isinstance(spread, dict) else {}
        if node.type == "shorthand_property_identifier":
            return {self._source(node): self.evaluate(node, node)}
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if not key or not value:
            return {}
        return {(key.type == "string" and self._string(key)) or self._source(key): self.evaluate(value, node)}

    def _field(self, node: tree_sitter.Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return self._source(child) if child else ""

    def _source(self, node: tree_sitter.Node) -> str:
        return self._text[node.start_byte // 2 : node.end_byte // 2]


def _span(node: tree_sitter.Node) -> tuple[int, int]:
    """Less the one character that was put before the file."""
    return node.start_byte // 2 - 1, node.end_byte // 2 - 1


def _parts(node: tree_sitter.Node) -> list[tree_sitter.Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _unescaped(sequence: str) -> str:
    digits = sequence[2:].strip("{}")
    return chr(min(int(digits, 16), 0x10FFFF)) if sequence[1] in "ux" and digits else sequence[1:]
