"""A cost as the user states it, before it meets any data."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from cscbench.arrays import Floats
from cscbench.costs.criteria import Criterion
from cscbench.costs.formulas import Formulas
from cscbench.costs.gains import Entries
from cscbench.costs.label_prices import price_columns
from cscbench.errors import InputError, listed
from cscbench.hashing import digest
from cscbench.options import ReadOptions

# Each kind, with the bundled data that it runs on when none is named.
DEFAULT_DATA: dict[str, tuple[str, ...]] = {
    "matrix": (),
    "experts": (),
    "tree": (),
    "absolute": ("ordinal",),
    "squared": ("ordinal",),
    "zero-one": ("small",),
    "random": ("small",),
    "columns": (),
    "criterion": ("yeast",),
}


@dataclass(frozen=True, eq=False)
class CostSpec:
    name: str
    source: str  # the file, for messages
    kind: str
    description: str = ""
    default_data: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what was assumed while reading

    # matrix and experts
    matrix: Floats | None = None  # rows = truth; columns = classes, then extra actions
    classes: tuple[str, ...] | None = None
    extra_actions: tuple[str, ...] = ()
    by_position: bool = False
    experts: Mapping[str, Floats] = field(default_factory=dict)
    expert_weights: Mapping[str, float] = field(default_factory=dict)

    # The other kinds' keys: distance, reject, scale, columns, criterion, and the prices of labels.
    settings: Mapping[str, Any] = field(default_factory=dict)
    function: Criterion | None = None  # a criterion given in Python

    sheets: tuple[str, ...] = ()  # the experts' files, which were read too

    unit: str = ""
    entries: Entries | None = None  # what the user called them; gains have been turned into costs
    data_note: str = ""  # shown with the results on its default data
    has_custom_actions: bool = (
        False  # no action is a class, so the columns are the extra actions alone
    )
    formulas: Formulas | None = None  # if they name a column, there is no `matrix`
    uses: Formulas | None = None  # one row: what each of `using_actions` takes of a budget
    using_actions: tuple[str, ...] = ()

    def actions_for(self, classes: tuple[str, ...]) -> tuple[str, ...]:
        """A name for each column."""
        return self.extra_actions if self.has_custom_actions else classes + self.extra_actions

    @property
    def cost_inputs(self) -> tuple[str, ...]:
        own = self.formulas.columns if self.formulas else price_columns(self.settings)
        return tuple(dict.fromkeys([*own, *(self.uses.columns if self.uses else ())]))

    def __str__(self) -> str:
        return f"the cost {self.name!r}"

    @property
    def task(self) -> str:
        return "multilabel" if self.kind == "criterion" else "multiclass"

    def reading(self, options: ReadOptions, others: Iterable["CostSpec"] = ()) -> ReadOptions:
        """How to read the data, so that neither its cost columns nor the others' are features."""
        specs = [spec for spec in (self, *others) if spec.kind == "columns"]
        named = [columns for spec in specs if (columns := spec.settings.get("columns"))]
        alike = (spec for spec in specs if spec.settings.get("columns") in (None, *named[:1]))
        gains = any(spec.entries == "gains" for spec in alike)
        has_uses = any(spec.uses for spec in specs)
        options = replace(options, cost_inputs=self.cost_inputs, gains=gains, has_uses=has_uses)
        if not named:
            return options
        if options.cost_columns not in ((), named[0]):
            raise InputError(
                f"--cost-columns differs from the spec's {listed(named[0])}. Keep one."
            )
        rest = dict.fromkeys(name for columns in named for name in columns if name not in named[0])
        return replace(options, cost_columns=named[0], drop=(*options.drop, *rest))

    @property
    def fingerprint(self) -> str:
        """A hash of what the spec means: comments and layout do not count."""
        names: list[Any] = [self.classes, self.extra_actions, self.by_position]
        experts = [dict(self.experts), dict(self.expert_weights)]
        if self.formulas or self.has_custom_actions:
            names += [self.formulas and asdict(self.formulas), self.has_custom_actions]
        if self.uses:
            names += [dict(zip(self.using_actions, self.uses.entries[0], strict=True))]
            names += [dict(self.uses.let)]
        return digest(self.kind, self.matrix, names, experts, dict(self.settings))
