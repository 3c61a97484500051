"""What an option is, and how a value of each type is checked and brought to one form."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from inspect import Parameter, cleandoc, signature
from numbers import Integral, Real
from pathlib import Path
from textwrap import fill
from typing import Any, TypeVar

from cscbench.errors import InputError, unknown_name

Values = Mapping[str, tuple[Any, ...]]  # of each parameter
Function = TypeVar("Function", bound=Callable[..., Any])


def is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "iloc")


def is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params") and not isinstance(value, type)


def as_list(value: Any) -> tuple[Any, ...]:
    """One value or several, with comma lists split, unless the text is the name of a file."""
    is_one = isinstance(value, str | Mapping) or is_frame(value) or is_estimator(value)
    several = isinstance(value, Iterable) and not is_one
    items: list[Any] = []
    for item in value if several else [value]:
        items += _split(item) if isinstance(item, str) and not _is_file(item) else [item]
    return tuple(items)


def as_names(value: Any) -> tuple[Any, ...]:
    """A text is split at its commas. The items of a list stay whole."""
    if isinstance(value, str):
        return _split(value)
    return tuple(value) if isinstance(value, Iterable) and not is_frame(value) else (value,)


def parse_value(text: str) -> Any:
    """A parameter's value, as typed.

    >>> [parse_value(text) for text in ("3", "1e-2", "true", "None", "rbf")]
    [3, 0.01, True, None, 'rbf']
    """
    words = {"true": True, "false": False, "none": None, "null": None}
    if text.lower() in words:
        return words[text.lower()]
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    return text


def parse_assignments(flag: str, texts: Iterable[str]) -> Values:
    """Parameters as typed after ``--param`` or ``--grid``.

    >>> parse_assignments("--param", ["C=1,2", "kernel=rbf", "C=4"])
    {'C': (1, 2, 4), 'kernel': ('rbf',)}
    """
    values: dict[str, tuple[Any, ...]] = {}
    for text in texts:
        name, _, listed = (part.strip() for part in text.partition("="))
        if not name or not _split(listed) or "=" in listed:
            raise InputError(f"{flag} {text}: write NAME=VALUE, with one {flag} for each name.")
        values[name] = values.get(name, ()) + tuple(map(parse_value, _split(listed)))
    return values


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:  # a long list is too long a name
        return False


def _split(text: str) -> tuple[str, ...]:
    r"""Split at commas; ``\,`` is a comma inside a name."""
    parts = text.replace("\\,", "\0").split(",")
    return tuple(part.strip().replace("\0", ",") for part in parts if part.strip())


def _name(name: Hashable) -> str:
    """A frame's column or class may be named by a number or a tuple."""
    return str(int(name) if isinstance(name, float) and name.is_integer() else name)


def _number(value: Any) -> Any:
    return parse_value(value) if isinstance(value, str) else value


def _parameters(parameters: Mapping[str, Any]) -> Values:
    values = {}
    for name, value in parameters.items():
        several = isinstance(value, Iterable) and not isinstance(value, str)
        values[name] = tuple(value) if several else (value,)
        if not values[name]:
            raise InputError(f"the parameter {name!r} has no value. Give it one.")
    return values


def _shares(shares: str | Mapping[Any, Any]) -> str | dict[str, Any]:
    return shares if isinstance(shares, str) else {_name(key): shares[key] for key in shares}


@dataclass(frozen=True, eq=False)
class OptionType:
    wanted: str  # in words, for an error
    hint: str  # for help() and editors
    accepted: Any = object  # the Python types of a value, or of each item of a list
    convert: Callable[[Any], Any] = lambda value: value
    items: Callable[[Any], tuple[Any, ...]] | None = None  # how a list is taken apart


SWITCH = OptionType("True or False", "bool", bool)
INTEGER = OptionType("a whole number", "int", Integral)
NUMBER = OptionType("a number", "float", Real)
NUMBERS = OptionType("numbers", "float | str | Iterable[float]", str | Real, _number, as_list)
INTEGER_OR_WORD = OptionType("a whole number or a word", "int | str", str | Integral, _number)
TEXT = OptionType("a text", "str", str)
PATH = OptionType("a name or a path", "str | Path", str | Path)
NAME = OptionType("a name", "Hashable", Hashable, _name)
NAMES = OptionType("names", "Hashable | Iterable[Hashable]", Hashable, _name, as_names)
PARAMETERS = OptionType("a dictionary", "Mapping[str, Any]", Mapping, _parameters)
SHARES = OptionType(
    "a dictionary, or a text such as a=0.1", "str | Mapping[Any, Any]", str | Mapping, _shares
)
# A name or a file. Python may give the thing itself, which experiment/objects.py checks.
SOURCE = OptionType("", "Any")
SOURCES = OptionType("", "Any", items=as_list)


@dataclass(frozen=True)
class Option:
    group: str  # its heading in --help
    type: OptionType
    metavar: str
    help: str
    default: Any = None
    shown: Any = None  # the default in --help, where the value does not say it
    choices: tuple[str, ...] = ()
    must_be: tuple[str, Callable[[Any], bool]] | None = None  # in words, and as a test
    also: str = ""  # a further command that takes it
    other_flags: tuple[str, ...] = ()
    name: str = ""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def description(self) -> str:
        shown = self.shown
        if self.type is SWITCH:
            shown = "on" if self.default else None
        elif shown is None and self.default != ():
            shown = self.default
        return self.help if shown is None else f"{self.help}  [default: {shown}]"

    def checked(self, value: Any) -> Any:
        """The value in the one form that the code uses."""
        if self.type.items:
            return tuple(map(self._checked_item, self.type.items(value)))
        return self._checked_item(value)

    def _checked_item(self, value: Any) -> Any:
        if getattr(value, "shape", None) == ():  # a NumPy scalar
            value = value.item()
        is_no_number = isinstance(value, bool) and self.type in (INTEGER, NUMBER)
        if is_no_number or not isinstance(value, self.type.accepted):
            raise InputError(f"{self.name} takes {self.type.wanted}, not {type(value).__name__}.")
        value = self.type.convert(value)
        if self.choices and value not in self.choices:
            raise unknown_name(self.name, value, self.choices)
        if self.must_be and not self.must_be[1](value):
            raise InputError(f"{self.flag} must be {self.must_be[0]}, not {value!r}.")
        return value


def option(group: str, type: OptionType, metavar: str, help: str, **more: Any) -> Any:
    """A dataclass field that is also a flag, a key of experiment files and a Python argument."""
    more.setdefault("default", False if type is SWITCH else () if type.items else None)
    return field_for(Option(group, type, metavar, help, **more))


def field_for(declared: Option) -> Any:
    if declared.type is PARAMETERS:
        return field(default_factory=dict, metadata={"option": declared})
    return field(default=declared.default, metadata={"option": declared})


def options_of(cls: type, also: str | None = None) -> dict[str, Option]:
    """Those that a dataclass declares: all, or the ones that this further command takes."""
    declared = (replace(f.metadata["option"], name=f.name) for f in fields(cls) if f.metadata)
    return {one.name: one for one in declared if also in (None, one.also)}


def given(values: Mapping[str, Any], known: Mapping[str, Option]) -> dict[str, Any]:
    """The values that are not None. Refuses an unknown name."""
    for name in values:
        if name not in known:
            raise unknown_name("option", name, known)
    return {
        name: tuple(value) if isinstance(value, Iterator) else value
        for name, value in values.items()
        if value is not None
    }


def checked(values: Mapping[str, Any], known: Mapping[str, Option]) -> dict[str, Any]:
    return {name: known[name].checked(value) for name, value in given(values, known).items()}


def takes(options: Mapping[str, Option]) -> Callable[[Function], Function]:
    """Spell out a function's ``**options`` in its signature and its docstring, for ``help``."""

    def document(function: Any) -> Any:
        own = signature(function)
        parameters = [p for p in own.parameters.values() if p.kind is not p.VAR_KEYWORD]
        lines = [cleandoc(function.__doc__ or ""), "", "Options", "-------"]
        for name, one in options.items():
            default = None if one.default == () else one.default
            parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default))
            lines.append(f"{name} : {one.type.hint}")
            lines.append(fill(one.description, 90, initial_indent="    ", subsequent_indent="    "))
        function.__signature__ = own.replace(parameters=parameters)
        function.__doc__ = "\n".join(lines)
        function.options = options
        return function

    return document
