"""Validate a YAML mapping against a pydantic model, and format the validation errors."""

import inspect
import json
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, Self, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from benchbench.io.yaml import Document
from benchbench.model.errors import format_suggestion

_MESSAGE_REPLACEMENTS = {
    "^[A-Z][a-z]+ should": "should",
    " or Input should be": " or",
    " or [A-Z][a-z]+ should": " or should",
    " after validation, not 0": "",
    "a valid array": "a list, such as [a, b]",
    "an object": "a mapping of `key: value` lines",
}


class Schema(BaseModel):
    """The allowed keys of a mapping. A field's description is appended to its error messages.

    Types are validated as strict JSON: 1 is a valid float, but "1" and true are not.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
    _document: Document

    @classmethod
    def read(cls, document: Document, owner: str, ignored_keys: Collection[str] = ()) -> Self:
        """Validate `document`, which `owner` names in messages. `ignored_keys` are skipped."""
        if not isinstance(values := document.data, dict):
            raise document.make_error((), f"{owner} should be `key: value` lines; got {values!r}.")
        allowed_keys = {*cls.model_fields, *ignored_keys}
        for key in values:
            if key not in allowed_keys:
                raise document.make_error(
                    [key], f"{owner} has no key {key!r}. {format_suggestion(key, allowed_keys)}"
                )
        field_values = {key: value for key, value in values.items() if key in cls.model_fields}
        try:
            instance = cls.model_validate_json(
                json.dumps(field_values, default=to_json_compatible, skipkeys=True), strict=True
            )
        except ValidationError as error:
            first_error = error.errors()[0]
            key, *subkeys = map(str, first_error["loc"])
            hint = (field := cls.model_fields[key]).description or ""
            errors = [detail for detail in error.errors() if detail["loc"][0] == key]
            if first_error["type"] == "missing":
                choices = [
                    choice for choice in get_args(field.annotation) if isinstance(choice, str)
                ]
                problem = f"{owner} needs the key {key!r}."
                hint = format_suggestion("", choices) if choices else hint
            elif (
                subkeys and isinstance(field_values[key], dict) and subkeys[0] in field_values[key]
            ):
                problem = format_validation_errors(
                    errors[:1], key, subkeys[0], first_error["input"]
                )
            else:
                problem = format_validation_errors(errors, owner, key, first_error["input"])
            raise document.make_error(first_error["loc"], f"{problem} {hint}".strip()) from None
        instance._document = document
        return instance

    @classmethod
    def with_parameters(
        cls, function: Callable[..., Any], exclude: Collection[str] = (), **types: Any
    ) -> type[Self]:
        """Return a subclass with a field for each parameter of a function or dataclass.

        `types` override the parameters' annotations.
        """
        types = get_type_hints(function, include_extras=True) | types
        fields: dict[str, Any] = {
            name: (types[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(function).parameters.items()
            if name not in exclude and name not in cls.model_fields
        }
        return create_model(cls.__name__, __base__=cls, **fields)

    @property
    def document(self) -> Document:
        return self._document

    def get_explicit_values(self, names: Collection[str]) -> dict[str, Any]:
        """Return the values of the keys in `names` that the mapping sets explicitly."""
        return {key: value for key, value in self if key in self.model_fields_set and key in names}


def to_json_compatible(value: Any) -> Any:
    """Convert numpy values, paths and functions, which a config built in Python may contain."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def format_validation_errors(errors: Sequence[Any], owner: str, key: str, value: Any) -> str:
    """Format pydantic's errors for one value as a sentence, with the closest valid choice."""
    if errors[0]["type"] == "value_error":
        return str(errors[0]["ctx"]["error"])
    problems = " or ".join(dict.fromkeys(error["msg"] for error in errors))
    for pattern, replacement in _MESSAGE_REPLACEMENTS.items():
        problems = re.sub(pattern, replacement, problems)
    hint = (
        format_suggestion(value, re.findall("'(.*?)'", problems)) if isinstance(value, str) else ""
    )
    return f"{key!r} of {owner} {problems}; got {value!r}." + (
        f" {hint}" if hint.startswith("Did") else ""
    )
