"""The one training loop: AdamW on mini-batches, stopped early by the cost of held-out rows."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from cscbench.arrays import Array, Features, Floats, Ints
from cscbench.steps import counted

# Both get a batch's features, and its positions among the examples.
BatchLoss = Callable[[Tensor, Ints], Tensor]
BatchCosts = Callable[[Tensor, Ints], Floats]

CHUNK = 1024  # rows in one pass, where no gradient is needed
_FEWEST_HELD_OUT = 10  # fewer rows would pick an epoch by luck
_BLOW_UP = 100  # a loss this many times the first has diverged, finite or not

# PyTorch imports its compiler with the first optimiser: seconds that are no part of a fit's time.
torch.optim.AdamW([torch.zeros(1)])


class Diverged(ArithmeticError):
    """Training blew up, so there is no model."""


@dataclass(frozen=True)
class Schedule:
    max_epochs: int
    patience: int
    batch_size: int | None
    learning_rate: float
    weight_decay: float
    validation_share: float


class Trainer:
    """Trains modules on one set of examples, within one budget of epochs for all of them."""

    def __init__(
        self, schedule: Schedule, X: Features, strata: Ints | None, device: torch.device
    ) -> None:
        self.schedule, self.device = schedule, device
        self.features = X if sparse.issparse(X) else self.tensor(X)
        strata = np.zeros(X.shape[0], int) if strata is None else strata
        self.fit_rows, self.held_rows = hold_out(strata, schedule.validation_share)
        self.n_epochs = 0
        self.validation_costs: list[float] = []

    def tensor(self, array: Array) -> Tensor:
        dtype = torch.long if array.dtype.kind in "iu" else torch.float32
        return torch.tensor(np.ascontiguousarray(array), dtype=dtype, device=self.device)

    def pretrain(self, module: nn.Module, loss: BatchLoss, n_epochs: int) -> None:
        """Spend some of the budget, with no early stop."""
        for _ in self._epochs(module, loss, n_epochs):
            pass

    def train(self, module: nn.Module, loss: BatchLoss, costs: BatchCosts) -> None:
        """Spend the rest, and leave the module as it was after its cheapest epoch."""
        best, best_epoch, best_state = (math.inf, math.inf), 0, None
        for epoch in self._epochs(module, loss, self.schedule.max_epochs - self.n_epochs):
            if len(self.held_rows) == 0:
                continue
            module.eval()
            self.validation_costs.append(cost := self._held_out_mean(costs))
            # Few rows give few distinct costs, so the loss settles ties.
            if cost <= best[0] and (score := (cost, self._held_out_mean(loss))) < best:
                best, best_epoch, best_state = score, epoch, deepcopy(module.state_dict())
            elif epoch - best_epoch >= self.schedule.patience:
                break
        if best_state is not None:
            module.load_state_dict(best_state)

    def _epochs(self, module: nn.Module, loss: BatchLoss, n_epochs: int) -> Iterator[int]:
        """Train, and pause after each epoch. The learning rate falls along half a cosine."""
        weights = [weight for weight in module.to(self.device).parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(weights, weight_decay=self.schedule.weight_decay, fused=True)
        limit = None
        for epoch in counted(range(n_epochs), "epoch", may_end_early=True):
            decay = (1 + math.cos(math.pi * epoch / n_epochs)) / 2
            optimiser.param_groups[0]["lr"] = self.schedule.learning_rate * decay
            module.train()
            losses = []
            for rows in counted(self._batches(), "batch"):
                optimiser.zero_grad()
                value = loss(self._features_of(rows), rows)
                value.backward()
                optimiser.step()
                losses.append(value.detach())
            self.n_epochs += 1
            limit = limit or _BLOW_UP * max(abs(losses[0].item()), 1)
            self._check(torch.stack(losses).mean().item(), limit, weights)
            yield epoch

    def _batches(self) -> list[Ints]:
        """Of even sizes, since a last batch of one row would take a wild step."""
        n_rows = len(self.fit_rows)
        size = self.schedule.batch_size or min(128, max(n_rows // 10, 8))
        shuffled = self.fit_rows[torch.randperm(n_rows).numpy()]
        return np.array_split(shuffled, math.ceil(n_rows / size))

    def _features_of(self, rows: Ints) -> Tensor:
        batch = self.features[rows]
        return self.tensor(batch.toarray()) if sparse.issparse(batch) else batch

    @torch.no_grad()
    def _held_out_mean(self, measure: Callable[[Tensor, Ints], Any]) -> float:
        chunks = np.array_split(self.held_rows, math.ceil(len(self.held_rows) / CHUNK))
        means = [float(measure(self._features_of(rows), rows).mean()) for rows in chunks]
        return float(np.average(means, weights=[len(rows) for rows in chunks]))

    def _check(self, mean_loss: float, limit: float, weights: list[Tensor]) -> None:
        if not abs(mean_loss) < limit:
            symptom = f"the loss reached {mean_loss:.3g}"
        elif not all(weight.detach().sum().isfinite() for weight in weights):
            symptom = "a weight is no longer finite"
        else:
            return
        raise Diverged(
            f"training diverged in epoch {self.n_epochs}: {symptom}. Lower learning_rate, which "
            f"is {self.schedule.learning_rate:g}, or scale the features."
        )


def hold_out(strata: Ints, share: float) -> tuple[Ints, Ints]:
    """Rows to fit and to validate on. Each stratum gives its share, and keeps at least one row."""
    order = torch.randperm(len(strata)).numpy()
    order = order[strata[order].argsort(kind="stable")]
    held = np.diff(np.floor(np.arange(len(order) + 1) * share)) > 0
    held[np.unique(strata[order], return_index=True)[1]] = False
    if held.sum() < _FEWEST_HELD_OUT:
        held[:] = False
    return np.sort(order[~held]), np.sort(order[held])
