"""The JSON Schema of phasediff.toml, by which editors complete and check it."""

import json
from dataclasses import MISSING
from typing import Any

import msgspec

from phasediff.bootstrap.recipe import Recipe
from phasediff.config.keys import NAMED_TABLES, Key, Keys, keys_of
from phasediff.config.settings import FILE_KEYS
from phasediff.trial.settings import FuzzSettings

SCHEMA_NAME = "phasediff.schema.json"
# The tables that a job reads for itself, when it starts.
_JOBS = {"bootstrap": Recipe, "fuzz": FuzzSettings}


def schema_text() -> str:
    jobs = {name: FILE_KEYS[name]._replace(inside=keys_of(holder)) for name, holder in _JOBS.items()}
    heading = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "phasediff.toml"}
    return json.dumps(heading | _table(FILE_KEYS | jobs), indent=2) + "\n"


def _table(keys: Keys) -> dict[str, Any]:
    properties = {name: _value(key) for name, key in keys.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _value(key: Key) -> dict[str, Any]:
    schema = {"description": key.description, **msgspec.json.schema(key.written)}
    if key.inside is None:
        is_worth_showing = key.default not in (MISSING, None, "", (), frozenset())
        return schema | ({"default": key.default} if is_worth_showing else {})
    if key.written == NAMED_TABLES.written:
        return schema | {"additionalProperties": _table(key.inside)}
    return schema | ({"items": _table(key.inside)} if "items" in schema else _table(key.inside))
