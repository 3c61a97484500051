"""Whether a row is a header, by how it differs from the rows below it."""

import re
from functools import cached_property

from cscbench.data.tabular.field_numbers import MISSING_WORDS, is_number, parse

_SAMPLE_COLUMNS = 60
_GAPS = MISSING_WORDS - {"none"}
_STARTS_AS_NUMBER = re.compile(r"[-+]?[.,]?\d")


class Evidence:
    """How one row compares, column by column, with the rows below it."""

    def __init__(self, row: list[str], below: list[list[str]]):
        self.row = row
        if not any(map(is_numeric, row)):
            below = [
                fields for fields in below if fields != row
            ]  # joined files repeat their header
        self.words_over_numbers = self.numbers_over_numbers = 0
        self.unique_over_repeating = self.recurring = 0
        ends = {*range(len(row))[:_SAMPLE_COLUMNS], *range(len(row))[-_SAMPLE_COLUMNS:]}
        for index in ends:
            column = [fields[index] for fields in below if index < len(fields)]
            self._weigh(row[index], [field for field in column if not is_blank(field)])

    def _weigh(self, field: str, column: list[str]) -> None:
        if is_blank(field) or not column:
            return
        if sum(map(is_numeric, column[:50])) > len(column[:50]) / 2:
            # A name such as "2nd reading" starts as a number does, but is none.
            alike = is_number(field) or (is_numeric(field) and not any(map(is_number, column[:5])))
            self.numbers_over_numbers += alike
            self.words_over_numbers += not alike and field not in column
        elif field in column:
            self.recurring += 1
        elif len(set(column)) <= len(column) / 2:
            self.unique_over_repeating += 1

    @property
    def is_caption(self) -> bool:
        """Nothing in it looks like data, and something cannot be."""
        return self.words_over_numbers > 0 and not self.numbers_over_numbers + self.recurring

    @property
    def is_surely_header(self) -> bool:
        return bool(self.is_header) and self.words_over_numbers + self.unique_over_repeating > 0

    @cached_property
    def is_header(self) -> bool | None:
        """None if it cannot be told."""
        names = [field for field in self.row if field]
        # pandas names columns 0, 1, 2, ..., and a class is often added after them.
        counting = sum(name == str(number) for number, name in enumerate(names))
        if counting == len(names):
            return True if counting > 4 or not self.row[0] else None
        if counting == len(names) - 1 > 2 and not (is_number(names[-1]) or self.recurring):
            return True
        if self.words_over_numbers > self.numbers_over_numbers + self.recurring:
            return True
        if self.words_over_numbers:
            return None if self.recurring or not self.unique_over_repeating else True
        if self.recurring:
            like_data = self.recurring + self.numbers_over_numbers
            return None if 2 * self.unique_over_repeating >= like_data else False
        if not self.numbers_over_numbers:
            return self.unique_over_repeating > 0 or not any(map(is_number, names))
        if not self.unique_over_repeating:
            return False
        numbers = [value for field in names if (value := parse(field, "point")) is not None]
        is_a_scale = len(numbers) > 4 and numbers == sorted(set(numbers))  # years, wavelengths
        return True if is_a_scale else None


def is_blank(field: str) -> bool:
    return field in ("", "?") or field.casefold() in _GAPS


def is_numeric(field: str) -> bool:
    """A number, or a date or a measurement with its unit."""
    return _STARTS_AS_NUMBER.match(field) is not None or is_number(field)
