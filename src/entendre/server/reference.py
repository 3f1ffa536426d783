"""The OpenAPI document, whose schemas come from the records' own types, and a page that shows it."""

from html import escape
from typing import Any

import msgspec

from entendre import __version__, limits
from entendre.records import Result
from entendre.server.endpoint import Failure
from entendre.server.rasa.routes import RasaMessage
from entendre.server.service import Question

_REFUSALS = {
    "400": "The body is not JSON.",
    "401": "The token is missing or wrong.",
    "408": "The request did not arrive in time.",
    "413": "The body or the batch is too large.",
    "422": "The request is not a valid record, or is past a limit.",
}
_OBJECT = {"type": "object"}


def openapi(*, guarded: bool) -> dict[str, Any]:
    """The description of every public route. `guarded` says that the server asks for a token."""
    (question, result, failure, message), schemas = msgspec.json.schema_components(
        [Question, Result, Failure, RasaMessage], ref_template="#/components/schemas/{name}"
    )
    keys = schemas["Question"]["properties"]
    schemas["Question"]["properties"] = {key: shape for key, shape in keys.items() if key[0] != "_"}
    security: dict[str, Any] = {"security": [{"bearer": []}, {"query": []}] if guarded else []}
    questions = {"anyOf": [question, {"type": "array", "items": question, "maxItems": limits.BATCH}]}
    results = {"anyOf": [result, {"type": "array", "items": {"anyOf": [result, failure]}}]}
    parse = _post(
        "Parse a record, or a list of records. In a list, a refused record's place holds its error.",
        _json(questions, example={"text": "two rooms in Lyon", "nbest": 3}),
        results,
        failure,
    )
    rasa = _post("Parse a message, as Rasa does.", _json(message, example={"text": "hello"}), _OBJECT, _OBJECT)
    status = _get("The model's file and checksum, as Rasa gives them.")
    status["responses"]["401"] = {"description": _REFUSALS["401"]}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Entendre", "version": __version__},
        "paths": {
            "/parse": {"post": parse | security},
            "/model/parse": {"post": rasa | security},
            "/status": {"get": status | security},
            "/version": {"get": _get("The server's version, as Rasa gives it.")},
            "/health": {"get": _get("Whether the server answers, and the checksum of its model.")},
            "/metrics": {"get": _get("Prometheus metrics, summed over workers.", {"text/plain": {}})},
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "query": {"type": "apiKey", "in": "query", "name": "token"},
            },
        },
    }


def _json(schema: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"application/json": {"schema": schema, **more}}


def _get(summary: str, content: dict[str, Any] | None = None) -> dict[str, Any]:
    answer = {"description": "The answer.", "content": content or _json(_OBJECT)}
    return {"summary": summary, "responses": {"200": answer}}


def _post(summary: str, body: dict[str, Any], answer: Any, failure: Any) -> dict[str, Any]:
    operation = _get(summary, _json(answer))
    for status, meaning in _REFUSALS.items():
        operation["responses"][status] = {"description": meaning, "content": _json(failure)}
    return operation | {"requestBody": {"required": True, "content": body}}


def reference_page(document: dict[str, Any]) -> str:
    """The routes and their types, as HTML without a script."""
    parts = []
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            rows = [(code, _shape(part), part["description"]) for code, part in operation["responses"].items()]
            if body := operation.get("requestBody"):
                rows.insert(0, ("body", _shape(body), ""))
            parts.append(_section(f"{method.upper()} {path}", operation["summary"], rows))
    for name, schema in document["components"]["schemas"].items():
        rows = [
            (key, _type(shape), "required" if key in schema["required"] else "")
            for key, shape in schema["properties"].items()
        ]
        parts.append(_section(name, schema["description"], rows))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Entendre: HTTP reference</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<link rel="icon" href="playground/icon.svg"><link rel="stylesheet" href="playground/page.css">'
        '<header><h1>Entendre</h1><nav><a href="./">Playground</a><a href="openapi.json">OpenAPI</a></nav>'
        f'</header><main class="reference">{"".join(parts)}</main></html>'
    )


def _section(title: str, summary: str, rows: list[tuple[str, str, str]]) -> str:
    table = "".join(f"<tr><th>{key}</th><td>{shape}</td><td>{escape(note)}</td></tr>" for key, shape, note in rows)
    heading = f"<h2>{title}</h2><p>{escape(summary)}</p>"
    return f'<section class="card" id="{title}">{heading}<table>{table}</table></section>'


def _shape(part: dict[str, Any]) -> str:
    return ", ".join(_type(media["schema"]) if media else name for name, media in part.get("content", {}).items())


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f'<a href="#{name}">{name}</a>'
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(f'"{choice}"' for choice in schema["enum"])
    if schema.get("type") == "array":
        return f"[{_type(schema.get('items', {}))}]"
    return str(schema.get("type", "any"))
