"""How data is split for testing and for tuning."""

from dataclasses import dataclass, field

from cscbench.costs.limits import Limits
from cscbench.errors import InputError
from cscbench.experiment import BACKTESTS
from cscbench.options import DEFAULT_REPEATS, DEFAULT_TEST_SIZE, INNER_FOLDS


@dataclass(frozen=True)
class Protocol:
    """The number of repeats is not part of it: more repeats extend the same study."""

    test_size: float | None = None
    folds: int | None = None
    given_test_set: bool = False
    given_folds: bool = False
    is_reseeded: bool = False  # the given folds are one test part, which each repeat tests again
    validation_size: float | None = None
    tune: bool = True
    seed: int = 0
    stratify: bool = True
    refit: bool = True  # after tuning on a holdout, train again with it included
    time_ordered: bool = False
    backtests: int = 0  # their number sets the periods, so it is part of the protocol
    limits: Limits = field(default_factory=Limits)
    importance: bool = False  # it changes no score, so it is no part of the label

    def __post_init__(self) -> None:
        chosen = {
            "--test-size": self.test_size is not None,
            "--folds": self.folds is not None or self.given_folds,
            "--test-data": self.given_test_set,
        }
        if sum(chosen.values()) > 1:
            flags = " and ".join(flag for flag, is_set in chosen.items() if is_set)
            raise InputError(f"{flags} are different protocols. Choose one.")
        if self.time_ordered and (self.folds is not None or self.given_folds):
            raise InputError("--time and --folds are different protocols. Choose one.")
        if self.backtests * self.test_share >= 1:
            raise InputError(
                f"{self.backtests} periods of --test-size {self.test_size} leave no past to train "
                "on. Lower it, or --repeats."
            )
        if self.folds is not None and self.folds < 2:
            raise InputError(f"--folds must be at least 2, not {self.folds}.")
        if not 0 < self.test_share < 1 and not self.is_given:
            raise InputError(f"--test-size must be between 0 and 1, not {self.test_size}.")
        if not self.refit and self.validation_size is None:
            raise InputError("--no-refit needs --validation-size, the part to leave out.")
        if self.validation_size is not None:
            if not self.tune:
                raise InputError("--validation-size has no use with --no-tune. Remove one.")
            if not 0 < self.validation_size < 1 - self.test_share:
                raise InputError(
                    "--validation-size is a share of all rows, so it must be between 0 and "
                    f"{1 - self.test_share:g}, not {self.validation_size}."
                )

    @property
    def is_given(self) -> bool:
        """Whether the data says which rows are tested."""
        return self.given_test_set or self.given_folds

    @property
    def test_share(self) -> float:
        """The share of the rows that is drawn for testing."""
        if self.is_given:
            return 0.0
        if self.folds is not None:
            return 1 / self.folds
        if self.backtests and self.test_size is None:
            return 1 / (self.backtests + 1)
        return DEFAULT_TEST_SIZE if self.test_size is None else self.test_size

    def revision(self, task: str) -> int:
        """Raise it for the protocols whose scores a change to splitting or tuning can alter."""
        if self.limits:  # until then they ignored training weights, groups and calibration
            return 3
        tests_on_holdout = self.folds is None and not self.is_given
        has_holdout = tests_on_holdout or self.validation_size is not None
        # Under revision 1 a stratified holdout always rounded the classes' shares the same way.
        return 2 if has_holdout and self.stratify and task == "multiclass" else 1

    @property
    def default_repeats(self) -> int:
        return 1 if self.is_given else self.backtests or DEFAULT_REPEATS

    @property
    def label(self) -> str:
        """Different for every protocol. Only cells with the same label are ever compared."""
        if self.given_test_set:
            testing = "given test set"
        elif self.is_reseeded:
            testing = "given test part"
        elif self.given_folds:
            testing = "given folds"
        elif self.folds is not None:
            testing = f"{self.folds}-fold cross-validation"
        elif self.backtests:
            size = "" if self.test_size is None else f" of {_percent(self.test_size)}"
            periods = "periods" if self.backtests > 1 else "period"
            testing = f"{BACKTESTS} {self.backtests} {periods}{size}"
        else:
            testing = f"{_percent(self.test_share)} holdout"
        if not self.tune:
            tuning = "no tuning"
        elif self.validation_size is not None:
            tuning = f"tuning on {_percent(self.validation_size)}"
        else:
            tuning = f"{INNER_FOLDS}-fold tuning"
        if self.time_ordered and self.tune:
            tuning += " in time order"
        testing += "" if self.stratify else ", unstratified"
        tuning += "" if self.refit else ", no refit"
        return ", ".join(filter(None, [testing, tuning, str(self.limits), f"seed {self.seed}"]))


def _percent(share: float) -> str:
    return f"{100 * share:.12g}%"
