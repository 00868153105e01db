"""pydantic's findings, in words for the author of a case."""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tfrepro.cases.document import Document, Place
from tfrepro.cases.model import CaseFile
from tfrepro.devices import Device
from tfrepro.errors import InputError, suggest

_MAX_SHOWN = 5
_KEY_HINTS = {
    "<<": "Merge keys are not read; an alias of a whole value is.",
    "pass": "A cell is expected to pass wherever nothing is said.",
    "skipped": "Say where the check can run under `requires`.",
}
_WORDING = {
    "model_type": "should be a mapping of keys to values.",
    "dict_type": "should be a mapping of keys to values.",
    "tuple_type": "should be a list.",
    "string_type": "should be text. Put text that holds ': ' or starts with [ or { in quotes.",
    "string_too_short": "is empty.",
    "string_pattern_mismatch": "should be one line of plain text.",
    "too_short": "is empty.",
    "int_parsing": "should be a whole number.",
    "float_parsing": "should be a number, with no unit.",
    "bool_parsing": "should be true or false.",
}


def explain(error: ValidationError, document: Document) -> InputError:
    found = error.errors()
    # A misspelt key is also a missing one, and a list that lost an item is also too short.
    causes = [each for each in found if each["type"] not in ("missing", "too_short")] or found
    messages = (str(document.error(each["loc"], problem_of(each))) for each in causes[:_MAX_SHOWN])
    return InputError("\n".join(messages))


def problem_of(details: ErrorDetails) -> str:
    kind, place, value = details["type"], details["loc"], details["input"]
    if kind == "extra_forbidden":
        key = str(place[-1])
        if value == "" and (" " in key or key[:1].isdigit()):
            return "unknown key. Inside { }, put text that holds a comma in quotes."
        if key in _KEY_HINTS:
            return f"unknown key {key!r}. {_KEY_HINTS[key]}"
        return f"unknown key {key!r}. {suggest(key, _keys_at(place[:-1]))}"
    if place[-1:] == ("raises",) and isinstance(value, list):
        return "should be one class. For several, name a base that they share, with a `message`."
    if kind == "missing":
        return f"the key {place[-1]!r} is missing."
    if kind == "value_error":
        return str(details["ctx"]["error"])
    if kind == "enum":
        return f"unknown device {value!r}. {suggest(str(value).lower(), map(str, Device))}"
    if value == "":
        return "is empty."
    return _WORDING.get(kind) or details["msg"].removeprefix("Input ") + "."


def _keys_at(place: Place) -> list[str]:
    model: type[BaseModel] = CaseFile
    parts = iter(place)
    for part in parts:
        if field := model.model_fields.get(str(part)):
            if get_origin(field.annotation) is dict:
                next(parts, None)
            model = next(_models_in(field.annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
