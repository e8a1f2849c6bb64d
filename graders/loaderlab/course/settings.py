"""Reads a TOML file of settings, and refuses a bad one in one line."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from loaderlab.checks.advice import read_toml
from loaderlab.errors import UserError

Settings = TypeVar("Settings", bound=BaseModel)


def read_settings(path: Path, model: type[Settings]) -> Settings:
    try:
        return model.model_validate(read_toml(path))
    except ValidationError as error:
        problem = min(error.errors(), key=lambda found: found["type"] == "missing")
        *table, last = problem["loc"] or [""]
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            guess = _guess(str(last), _keys_at(model, table))
            mend = f"`{key}` is not a setting. {guess or 'Check its spelling, or remove it.'}"
        elif problem["type"] == "missing":
            mend = f"`{key}` is missing. Add it."
        else:
            mend = f"`{key}` is wrong ({problem['msg']}). Correct it."
        raise UserError(f"{path}: {mend}") from error
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Restore it.") from error
    except UnicodeError as error:
        raise UserError(f"{path} is not UTF-8. Save it in that encoding.") from error
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Correct that line.") from error


def nearest(name: str, known: Collection[str], otherwise: str = "") -> str:
    """A sentence that helps to mend a misspelt name."""
    return _guess(name, known) or otherwise or f"Choose from {', '.join(known)}."


def _guess(name: str, known: Collection[str]) -> str:
    spelt = {each.casefold(): each for each in known}
    close = get_close_matches(name.casefold(), spelt, 1)
    return f"Did you mean {spelt[close[0]]!r}?" if close else ""


def _keys_at(model: type[BaseModel], table: Sequence[str | int]) -> Collection[str]:
    whole = model.model_json_schema()

    def followed(schema: Any) -> Any:
        return whole["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    schema = whole
    for step in table:
        each = schema.get("items") or schema.get("additionalProperties")
        each = each or next(iter(schema.get("patternProperties", {}).values()), None)
        schema = followed(schema.get("properties", {}).get(step) or each or {})
    return list(schema.get("properties", {}))
