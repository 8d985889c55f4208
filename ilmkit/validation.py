"""Checked values, and error messages that name the value and what is allowed."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError


def _number(value: Any, allowed: str) -> Any:
    if isinstance(value, bool | np.bool_) or not isinstance(value, int | float | np.number):
        raise ValueError(f"must be {allowed}")
    return value.item() if isinstance(value, np.number) else value


def is_whole(low: int, high: int) -> BeforeValidator:
    allowed = f"a whole number from {low:,} to {high:,}"

    def check(value: Any) -> int:
        if not (low <= _number(value, allowed) <= high and value == int(value)):
            raise ValueError(f"must be {allowed}")
        return int(value)

    return BeforeValidator(check)


def is_number(low: float, high: float, *, positive: bool = False) -> BeforeValidator:
    allowed = f"a number {'above' if positive else 'from'} {low:g} {'up ' * positive}to {high:g}"

    def check(value: Any) -> float:
        if not low <= _number(value, allowed) <= high or (positive and value == 0):
            raise ValueError(f"must be {allowed}")
        return float(value)

    return BeforeValidator(check)


def whole(low: int, high: int) -> Any:
    """The type of a whole number from `low` to `high`."""
    return Annotated[int, is_whole(low, high)]


def number(low: float, high: float, *, positive: bool = False) -> Any:
    """The type of a number from `low` to `high`; if `positive`, zero is refused too."""
    return Annotated[float, is_number(low, high, positive=positive)]


SEED = whole(0, 2**63 - 1)


def several(kind: Any, fewest: int = 1) -> Any:
    """The type of a list of values of one kind, with repeats dropped."""

    def distinct(values: list[Any]) -> list[Any]:
        if len(set(values)) < fewest:
            raise ValueError(f"must hold at least {fewest} different values")
        return list(dict.fromkeys(values))

    listed = BeforeValidator(lambda v: list(v) if isinstance(v, list | tuple | range) else [v])
    return Annotated[list[kind], Field(max_length=100), listed, AfterValidator(distinct)]


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not one of `known`, with the nearest that is."""
    known = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), known, n=1)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return f"Unknown {what} {name!r}.{guess} The choices are: {', '.join(known)}."


def checked(name: str, value: Any, kind: Any) -> Any:
    """`value` as that kind of value, or an error that calls it by `name`."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise explain(error, {}, name) from None


def check_field(owner: Any, name: str, kind: Any) -> None:
    """Check a field of a frozen dataclass, in place."""
    object.__setattr__(owner, name, checked(name, getattr(owner, name), kind))


def explain(error: ValidationError, fields: Mapping[str, Any], whose: str = "") -> ValueError:
    """pydantic's report as one plain sentence for each bad value."""
    lines = []
    for problem in error.errors():
        if problem["type"] == "default_factory_not_called":
            continue  # a default that depends on a bad value, which has its own line
        name = whose or (str(problem["loc"][0]) if problem["loc"] else "")
        message = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
        if problem["type"] == "extra_forbidden":
            lines.append(unknown("name", name, fields))
        elif problem["type"] == "missing":
            lines.append(f"{name} is missing.")
        elif name:
            lines.append(f"{name} {message}, not {problem['input']!r:.60}.")
        else:
            lines.append(message)
    return ValueError("\n".join(lines))
