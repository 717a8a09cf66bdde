"""Checking what docsbot and the stand-in said to each other against GitHub's published schemas."""

import json
import os
import re
from functools import cache
from pathlib import Path

from graphql import build_schema, graphql_sync

SCHEMAS = os.environ.get("DOCSBOT_TEST_SCHEMAS")
"""The directory into which .ci/suites/forges.sh unpacks them."""


@cache
def _openapi():
    return json.loads(Path(SCHEMAS, "api.github.com.json").read_bytes())


@cache
def _graphql():
    return build_schema(Path(SCHEMAS, "schema.graphql").read_text(encoding="utf-8"), assume_valid=True)


def check_against_schemas(request):
    """Requests that were refused, or that a fault answered, have no route."""
    if request.route and not request.path.startswith("/storage/"):
        (_check_graphql if request.path == "/graphql" else _check_rest)(request)


def _check_graphql(request):
    """Running the query on the real schema, over the stand-in's answer, checks both."""
    answer = request.answer if isinstance(request.answer, dict) else {}
    result = graphql_sync(
        _graphql(),
        request.json["query"],
        answer.get("data"),
        variable_values=request.json["variables"],
        field_resolver=lambda node, info, **_: (node or {}).get(info.path.key),
    )
    whole = answer.get("data") and not answer.get("errors")
    assert not [error for error in result.errors or () if whole or error.path is None], result.errors


def _check_rest(request):
    method = request.method.lower()
    fitting = [
        path
        for path, item in _openapi()["paths"].items()
        if method in item and re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", path), request.path)
    ]
    assert fitting, f"GitHub has no {request}"
    operation = _openapi()["paths"][min(fitting, key=lambda path: path.count("{"))][method]
    known = {parameter["name"] for parameter in map(_resolved, operation.get("parameters", ()))}
    assert known >= request.query.keys(), request
    if request.body:
        _check_value(request.json, operation["requestBody"], whole=True)
    if request.status and request.status < 400:
        assert str(request.status) in operation["responses"], request
        if not isinstance(request.answer, bytes):
            _check_value(request.answer, operation["responses"][str(request.status)], whole=False)


def _check_value(value, holder, *, whole):
    from openapi_schema_validator import OAS30Validator

    OAS30Validator(_closed(_resolved(holder)["content"]["application/json"]["schema"], whole)).validate(value)


def _closed(schema, whole):
    """The schema with no room for a misspelt key. The stand-in's answers need not be `whole`."""
    schema = {key: value for key, value in _resolved(schema).items() if whole or key != "required"}
    if len(parts := [_resolved(part) for part in schema.get("allOf", ())]) > 1 and all(
        "properties" in p for p in parts
    ):
        # Closed one by one, each part would refuse the other's keys.
        schema = {"properties": {name: field for part in parts for name, field in part["properties"].items()}}
    if "properties" in schema:
        fields = {name: _closed(field, whole) for name, field in schema["properties"].items()}
        schema = {"additionalProperties": False, **schema, "properties": fields}
    if "items" in schema:
        schema["items"] = _closed(schema["items"], whole)
    for key in ("oneOf", "anyOf", "allOf"):
        if key in schema:
            schema["allOf" if key == "allOf" else "anyOf"] = [_closed(choice, whole) for choice in schema.pop(key)]
    return schema


def _resolved(node):
    if "$ref" not in node:
        return node
    found = _openapi()
    for key in node["$ref"].split("/")[1:]:
        found = found[key]
    return _resolved(found)
