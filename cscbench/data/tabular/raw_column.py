"""A column of a data frame before it is typed, whether a file or Python gave the frame."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cscbench.arrays import Ints
from cscbench.data.table import number_name


@dataclass(eq=False)
class RawColumn:
    name: str
    position: int
    cells: Any  # an array of numpy or of pandas
    index: pd.Index  # named "line" or "row"
    path: str

    def head(self, rows: int) -> "RawColumn":
        return replace(self, cells=self.cells[:rows], index=self.index[:rows])

    @property
    def is_text(self) -> bool:
        return self.cells.dtype.kind not in "fiumM"

    @property
    def is_empty(self) -> bool:
        return self.is_text and not any(self.distinct)

    @property
    def distinct(self) -> list[str]:
        """Each field once, as text."""
        return self._coded[1]

    @property
    def codes(self) -> Ints:
        """For each row, a position in ``distinct``."""
        return self._coded[0]

    def fields(self) -> list[str]:
        return np.array(self.distinct, dtype=object)[self.codes].tolist()

    def where(self, field: str) -> str:
        """The place of the first field with this text, for a message."""
        return self.place(int((self.codes == self.distinct.index(field)).argmax()))

    def place(self, row: int) -> str:
        return f"{self.path}, {self.index.name} {self.index[row]}, column {self.name!r}"

    @cached_property
    def values(self) -> tuple[Ints, list[object]]:
        """As ``codes`` and ``distinct``, but of the cells as they came. Missing is -1."""
        codes, values = pd.factorize(self.cells)
        return codes, values.tolist()

    @cached_property
    def _coded(self) -> tuple[Ints, list[str]]:
        codes, values = self.values
        texts = [*map(spelt, values), *[""] * bool(codes.min() < 0)]
        if texts == values:
            return codes, texts
        merged, distinct = pd.factorize(np.array(texts, dtype=object))
        return merged[codes], distinct.tolist()


def spelt(value: object) -> str:
    """A cell as a field of a CSV file, without padding or the single quotes that Weka adds.

    >>> spelt(2.0), spelt(date(2024, 2, 1)), spelt(" 'a b' ")
    ('2', '2024-02-01', 'a b')
    """
    if not isinstance(value, str):
        if isinstance(value, date):
            return value.isoformat().removesuffix("T00:00:00")
        return number_name(value) if isinstance(value, float) else str(value)
    text = unicodedata.normalize("NFC", value).strip()
    is_quoted = text[:1] == "'" == text[-1] and len(text) > 2 and text.count("'") == 2
    return text[1:-1] if is_quoted else text
