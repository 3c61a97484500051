"""Compile the engine's inner loops, and keep them on disk where that is possible."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba

from cscbench.learners.svm.sources import REVISION


def compiled(function: Callable[..., Any], **options: bool) -> Callable[..., Any]:
    # numba checks a cached function against its own file only, and would miss a change to a callee
    # in another. It names the cache after __qualname__, so that is made to cover them all.
    function.__qualname__ += f"_{REVISION}"
    # No fastmath: vector and scalar code then round alike, so results ignore a row's position.
    jit = partial(numba.njit, function, error_model="numpy", nogil=True, **options)
    try:
        return jit(cache=True)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return jit()


def inner_loop(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that allocates nothing, without numba's costly reference counting."""
    return compiled(function, _nrt=False) if _has_option("_nrt") else compiled(function)


def _has_option(name: str) -> bool:
    """Private options may go in any release of numba, and they change only the speed."""
    try:
        return hasattr(numba.core.registry.cpu_target.options, name)
    except AttributeError:
        return False
