"""Turning the text of `.docsbot.yml`, and the preset that it extends, into Settings."""

import re
from pathlib import Path
from typing import Any

import msgspec
import yaml

from docsbot.model.errors import DocsbotError, nearest
from docsbot.model.settings import SETTINGS_FILE, Settings

MAX_SETTINGS_CHARACTERS = 100_000
MAX_NESTING = 20

_SIGNS = "recognised_by"

_KINDS = {
    "array": "a list, such as `[a, b]`",
    "object": "`key: value` lines",
    "bool": "true or false",
    "int": "a whole number",
}

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the presets inside the package; a checkout has them at its top.
PRESETS = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent.parent / "config"


def load_settings(text: str | None, origin: str = SETTINGS_FILE) -> Settings:
    """Settings from a file's text, or the defaults when there is no file."""
    document = _parse(text or "", origin)
    if (preset := document.get("extends")) is not None:
        document = _overlay(_preset(str(preset), origin), document)
    try:
        return msgspec.convert(document, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise DocsbotError(f"{origin}: {_explain(str(error))}") from None


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.yml"))


def preset_signs() -> dict[str, list[str]]:
    """For each preset, the globs of the files by which `init` recognises a project that it suits."""
    return {name: _read_preset(name).get(_SIGNS, []) for name in preset_names()}


def _preset(name: str, origin: str) -> dict[str, Any]:
    if name not in preset_names():
        raise DocsbotError(f"{origin}: there is no preset {name!r}; the presets are {', '.join(preset_names())}")
    return {key: value for key, value in _read_preset(name).items() if key != _SIGNS}


def _read_preset(name: str) -> dict[str, Any]:
    preset: dict[str, Any] = yaml.load((PRESETS / f"{name}.yml").read_bytes(), _Loader)
    return preset


def _parse(text: str, origin: str) -> dict[str, Any]:
    if len(text) > MAX_SETTINGS_CHARACTERS:
        raise DocsbotError(f"{origin} is longer than the limit of {MAX_SETTINGS_CHARACTERS:,} characters")
    try:
        _require_plain_yaml(text, origin)
        document = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise DocsbotError(f"{origin}{line} is not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise DocsbotError(f"{origin} is not valid YAML: {str(error).splitlines()[0]}") from None
    if not isinstance(document, dict | None):
        raise DocsbotError(f"{origin} must hold `key: value` lines")
    return document or {}


class _Loader(yaml.CSafeLoader):
    """Guesses no type but true, false and null. YAML would read 2.10 as 2.1, and `No` and `off` as false."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is yaml.ScalarNode and value.lower() not in ("true", "false", "null", "~", ""):
            return self.DEFAULT_SCALAR_TAG
        return super().resolve(kind, value, implicit)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # PyYAML keeps the last of two equal keys, which would drop a whole section unnoticed.
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _require_plain_yaml(text: str, origin: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise DocsbotError(f"{origin} is nested deeper than the limit of {MAX_NESTING} levels")
        if isinstance(event, yaml.AliasEvent):
            raise DocsbotError(f"{origin} uses the YAML alias *{event.anchor}; write the value out, or quote a glob")
        if tag := getattr(event, "tag", None):
            raise DocsbotError(f"{origin} uses the YAML tag {tag}; quote a value that starts with `!`")


def _overlay(preset: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Mappings are merged key by key; anything else, lists included, replaces the preset's."""
    merged = dict(preset)
    for key, value in own.items():
        both_mappings = isinstance(value, dict) and isinstance(preset.get(key), dict)
        merged[key] = _overlay(preset[key], value) if both_mappings else value
    return merged


def _explain(problem: str) -> str:
    """msgspec's complaint in the words of someone who writes YAML."""
    complaint, _, place = problem.removesuffix("`").partition(" - at `$.")
    if unknown := re.match(r"Object contains unknown field `([^`]*)", complaint):
        prefix, keys = f"{place}." if place else "", [field.encode_name for field in _type_at(place).fields]
        return f"unknown key `{prefix}{unknown[1]}`; the nearest known one is `{prefix}{nearest(unknown[1], keys)}`"
    if complaint.startswith("Invalid enum value"):
        return (
            f"`{place}` cannot be {complaint.partition('value ')[2]}; it is one of {', '.join(_type_at(place).values)}"
        )
    if (expected := re.match(r"Expected `(array|object|bool|int)", complaint)) and ", got " in complaint:
        return f"`{place}` must be {_KINDS[expected[1]]}"
    return f"{complaint} at `{place}`" if place else problem


def _type_at(place: str) -> Any:
    """The section or the choice of words that a path such as `support.hardware[0]` leads to."""
    found: Any = msgspec.inspect.type_info(Settings)
    for key in re.findall(r"[a-z_]+", place):
        found = next(field.type for field in found.fields if field.encode_name == key)
        while not isinstance(found, msgspec.inspect.StructType | msgspec.inspect.LiteralType):
            found = getattr(found, "item_type", None) or getattr(found, "value_type", None) or found.types[0]
    return found
