"""Write the stub through which type checkers and editors see the lazy exports.

python -m tools.exports
"""

import inspect
import re
from pathlib import Path
from typing import Any

import cscbench

STUB = Path(cscbench.__file__).with_suffix(".pyi")
_HEAD = """\
# Written by `python -m tools.exports`.
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from pandas import DataFrame

"""


def stub() -> str:
    imports, definitions = [], []
    for module, name in sorted((module, name) for name, module in cscbench._MODULES.items()):
        if module.startswith("cscbench.api") and hasattr(one := getattr(cscbench, name), "options"):
            definitions.append(_definition(one))
        else:
            imports.append(f"from {module} import {name} as {name}\n")
    return f"{_HEAD}{''.join(imports)}\n__version__: str\n\n{''.join(definitions)}"


def _definition(function: Any) -> str:
    """With its options spelt out, which in the source are ``**options``."""
    signature, lines = inspect.signature(function), []
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in lines:
            lines.append("*")
        if name in function.options:
            hint = f"{function.options[name].type.hint} | None".replace("Any | None", "Any")
        else:
            hint = _hint(parameter.annotation)
        default = "" if parameter.default is parameter.empty else " = ..."
        lines.append(f"{name}: {hint}{default}")
    listed = "".join(f"    {line},\n" for line in lines)
    return f"def {function.__name__}(\n{listed}) -> {_hint(signature.return_annotation)}: ...\n"


def _hint(annotation: Any) -> str:
    return re.sub(r"(\w+\.)+(?=\w)", "", inspect.formatannotation(annotation))


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")
