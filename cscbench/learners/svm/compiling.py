"""Get the solver's machine code ready before any timed fit, and say so if that takes long."""

import logging
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cscbench.learners.svm.classifier import KernelSVC
from cscbench.learners.svm.sources import REVISION

log = logging.getLogger("cscbench")


@cache
def warm_up() -> None:
    """Load or compile all of the engine's machine code."""
    from numba.core import event

    class Notice(event.Listener):
        def on_start(self, _: Any) -> None:
            _announce()

        def on_end(self, _: Any) -> None:
            pass

    X, model = np.eye(2), KernelSVC()
    with event.install_listener("numba:compile", Notice()):
        with model.share_work(X) as shared, shared.warm_starts():
            for C in (0.25, 0.5):
                model.set_params(C=C).fit(X, [0, 1])
        model.predict(X)


def compile_once() -> None:
    """Before workers start, so that they need only load it. Importing numba takes a second."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(__file__).parent)
    python = "".join(map(str, sys.version_info[:2]))
    if not any(folder.glob(f"*/starts.start_from_{REVISION}*.py{python}*.nbi")):
        warm_up()


@cache
def _announce() -> None:
    log.warning("Compiling the SVM's solver. This takes up to half a minute, and only once.")
