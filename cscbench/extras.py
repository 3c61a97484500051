"""What is installed: the bundled files, and the optional extras."""

from importlib.util import find_spec
from pathlib import Path

DEVICES = ("auto", "cpu", "cuda")  # of the deep methods; here, since naming one needs no PyTorch
# Each is one library: its names for import and for pip.
LIBRARIES = {
    "deep": ("torch", "torch"),
    "catboost": ("catboost", "catboost"),
    "cluster": ("distributed", "distributed"),
    "parquet": ("pyarrow", "pyarrow"),
    "smote": ("imblearn", "imbalanced-learn"),
}


def missing_extra(extra: str) -> str | None:
    """How to install the extra, or None if it is here. Nothing is imported."""
    module, package = LIBRARIES[extra]
    return None if find_spec(module) else f"it needs the {extra} extra: pip install {package}"


def shipped(folder: str) -> Path:
    """Such as ``datasets``: inside an installed package, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
