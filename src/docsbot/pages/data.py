"""Front matter and generators' configuration files, read as data. What cannot be read counts as not said."""

import re
from typing import Any

import msgspec
import yaml

_DEEPEST_NESTING = 100
FRONT_MATTER = r"(?s)\A\s*+(---|\+\+\+)[ \t]*+\n(.*?\n)??\1[ \t]*+(?=\n|\Z)"


def front_matter(text: str) -> dict[str, Any]:
    found = re.match(FRONT_MATTER, text)
    return mapping(found[2] or "", ".yml" if found[1] == "---" else ".toml") if found else {}


def mapping(text: str, name: str) -> dict[str, Any]:
    """The keys of a TOML, JSON or YAML file, as its name says. Every YAML scalar is a string."""
    try:
        if name.endswith((".toml", ".json")):
            return table(msgspec.toml.decode(text) if name.endswith(".toml") else msgspec.json.decode(text))
        return table(yaml.load(text, yaml.CBaseLoader)) if _is_shallow(text) else {}
    except (ValueError, RecursionError, msgspec.DecodeError, yaml.YAMLError):
        return {}


def yaml_nodes(text: str) -> yaml.Node | None:
    """The document with the place of each value."""
    try:
        node: yaml.Node | None = yaml.compose(text, yaml.CBaseLoader) if _is_shallow(text) else None
    except (ValueError, yaml.YAMLError):
        return None
    return node


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    """A list as it is, and a single value as a list of one."""
    return value if isinstance(value, list) else [value] if value else []


def string(value: object, default: str = "") -> str:
    return value if isinstance(value, str) else default


def flag(value: object, default: bool = False) -> bool:
    return str(value).lower() in ("true", "yes", "on") if isinstance(value, str | bool) else default


def _is_shallow(text: str) -> bool:
    """libyaml's composer recurses in C, where a deep enough document would end the process."""
    depth = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST_NESTING:
            return False
    return True
