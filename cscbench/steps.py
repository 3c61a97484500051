"""How far a long fit has come. Its loops count their steps, and whoever waits for it may look.

Loops nest, and none knows of another. Counting changes nothing of the work.

>>> with following() as steps:
...     [str(steps) for _ in counted("ab", "pair") for _ in counted(range(9), "epoch", True)][10]
'pair 2 of 2, epoch 2 of up to 9'
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from operator import length_hint
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")
Count = Callable[[float, float], None]  # of the steps that are done, and of all of them
SECONDS_BETWEEN_LOOKS = 0.5


@dataclass(eq=False)
class Loop:
    noun: str  # what one step is
    may_end_early: bool
    done: float = 0
    total: float = 0

    def __str__(self) -> str:
        of = "of up to" if self.may_end_early else "of"
        return f"{self.noun} {min(self.done + 1, self.total):,.0f} {of} {self.total:,.0f}"


@dataclass
class Steps:
    on_step: Callable[["Steps"], None] | None = None  # it may raise, to stop the work
    _open: list[Loop] = field(default_factory=list)

    @property
    def loops(self) -> list[Loop]:
        """Those that are under way, the outermost first. One of a single step says nothing."""
        return [loop for loop in self._open.copy() if loop.total > 1]

    def __str__(self) -> str:
        return ", ".join(map(str, self.loops))


_followed: ContextVar[Steps | None] = ContextVar("steps", default=None)


@contextmanager
def counting(noun: str, may_end_early: bool = False, also: Count | None = None) -> Iterator[Count]:
    """Yield a function to call before each step. It passes its arguments on to ``also``."""
    steps, loop = _followed.get() or Steps(), Loop(noun, may_end_early)

    def count(done: float, total: float) -> None:
        loop.done, loop.total = done, total
        if also:
            also(done, total)
        if steps.on_step and total > 1:
            steps.on_step(steps)

    steps._open.append(loop)
    try:
        yield count
    finally:
        steps._open.remove(loop)


def counted(
    items: Iterable[T], noun: str, may_end_early: bool = False, total: int | None = None
) -> Generator[T, None, None]:
    """The items, each as a step. ``total`` is for those that have no length."""
    total = total or length_hint(items)
    with counting(noun, may_end_early) as count:
        for done, item in enumerate(items):
            count(done, total)
            yield item


@contextmanager
def following(on_step: Callable[[Steps], None] | None = None) -> Iterator[Steps]:
    """The steps of the work that this thread does meanwhile."""
    token = _followed.set(steps := Steps(on_step))
    try:
        yield steps
    finally:
        _followed.reset(token)


@contextmanager
def repeating(look: Callable[[], None]) -> Iterator[None]:
    """Meanwhile, another thread calls ``look`` twice a second."""

    def repeat() -> None:
        while not is_over.wait(SECONDS_BETWEEN_LOOKS):
            look()

    is_over, thread = Event(), Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
