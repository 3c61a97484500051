"""How large an input may be. docs/reference/data.md lists these for users."""

from cscbench.errors import InputError

MIB = 2**20

DATA_BYTES = 1024 * MIB  # a data file, after decompression
SMALL_FILE_BYTES = 32 * MIB  # a cost file or a list of labels
LINE_LENGTH = 16 * MIB
COLUMNS = 2_000_000
CELLS = 250_000_000  # of anything held as a dense array: 2 GB of floats
SHEET_CELLS = 20_000_000  # of a worksheet, counting the empty ones within its rows
CLASSES = 1_000
LABELS = 50_000
LEVELS = 1_000_000  # of one category
WORDS = 20_000  # of a column of free text; the most frequent are kept


def check(count: int, limit: int, what: str, where: object, remedy: str) -> None:
    """Refuse ``count`` of ``what`` if that is past the limit."""
    if count > limit:
        raise InputError(f"{where}: {count:,} {what}, and the limit is {limit:,}. {remedy}")
