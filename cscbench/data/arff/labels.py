"""Which attributes of a multilabel ARFF file are labels: Mulan's and MEKA's conventions."""

import re
from pathlib import Path
from xml.etree import ElementTree

from cscbench.data.table import Table, first_repeat
from cscbench.data.text import read_text, without_compression
from cscbench.errors import InputError, unknown_name

_MEKA_OPTION = re.compile(r"(?:^|\s)-[Cc]\s+([-+]?\d{1,9})(?!\S)")
_PART = re.compile(r"(?i)[-_.](train|test)$")


def mark_labels(table: Table, relation: str, xml: Path | None) -> None:
    """Set ``table.labels``, in the order of the columns. The XML file wins over ``-C``."""
    count = _meka_count(relation)
    names = [column.name for column in table.columns]
    by_meka = tuple(names[:count] if count >= 0 else names[count:])
    by_mulan = None if xml is None else _mulan_labels(xml, table)
    if xml is not None and by_mulan is not None:
        table.labels = by_mulan
        if count and by_meka != by_mulan:
            table.notes.append(
                f"{xml.name} and the relation's -C {count} name different labels; "
                "the XML file is followed."
            )
    elif abs(count) >= len(names):
        raise InputError(
            f"{table.path}: the relation's -C {count} leaves no feature among {len(names)} "
            "attributes. Correct it, or name the labels with --labels."
        )
    else:
        table.labels = by_meka


def xml_beside(path: Path) -> Path | None:
    """``birds.xml`` for ``birds.arff``, ``birds.arff.gz`` or ``birds-train.arff``."""
    stem = without_compression(path).stem
    names = [name + suffix for name in (stem, _PART.sub("", stem)) for suffix in (".xml", ".XML")]
    return next((path.parent / name for name in names if (path.parent / name).is_file()), None)


def _meka_count(relation: str) -> int:
    # Weka's filters append their own options, such as Remove's -C, to the relation's name.
    options = relation.partition(":")[2].partition("-weka.filters.")[0]
    match = _MEKA_OPTION.search(options)
    return int(match[1]) if match else 0


def _mulan_labels(xml: Path, table: Table) -> tuple[str, ...] | None:
    text = read_text(xml)
    if "<!ENTITY" in text:
        raise InputError(f"{xml}: a list of labels may not define XML entities. Remove them.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{xml}: this list of labels is not valid XML: {error}.") from None
    if root.tag.rpartition("}")[2] != "labels":
        table.notes.append(f"{xml.name} is not a Mulan list of labels, and is ignored.")
        return None
    names = [label.get("name", "") for label in root.iterfind(".//{*}label")]
    if not names:
        raise InputError(f'{xml}: it names no label. Add <label name="..."/> for each.')
    if (repeat := first_repeat(names)) is not None:
        raise InputError(f"{xml}: the label {repeat!r} is listed twice. Remove one.")
    for name in names:
        if name not in table.positions:
            raise unknown_name("label", name, table.positions, f"{xml}, read with {table.path}")
    return tuple(sorted(names, key=table.positions.__getitem__))
