# Written by `python -m tools.exports`.
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from pandas import DataFrame

from cscbench.api.checks import checks as checks
from cscbench.api.costs import sensitivity as sensitivity
from cscbench.api.deciding import decide as decide
from cscbench.api.importing import import_predictions as import_predictions
from cscbench.api.models import inspect_model as inspect_model
from cscbench.api.models import load_model as load_model
from cscbench.api.models import save_model as save_model
from cscbench.api.publishing import cite as cite
from cscbench.api.publishing import curve as curve
from cscbench.api.publishing import plot as plot
from cscbench.api.publishing import plot_regions as plot_regions
from cscbench.api.publishing import report_page as report_page
from cscbench.api.results import cheapest as cheapest
from cscbench.api.results import compare as compare
from cscbench.api.results import export as export
from cscbench.api.results import rank as rank
from cscbench.api.results import segments as segments
from cscbench.costs.criteria import Criterion as Criterion
from cscbench.costs.criteria import PricedHamming as PricedHamming
from cscbench.costs.criteria import as_criterion as as_criterion
from cscbench.costs.scoring import cost_scorer as cost_scorer
from cscbench.costs.scoring import mean_cost as mean_cost
from cscbench.errors import InputError as InputError
from cscbench.errors import Unsuitable as Unsuitable
from cscbench.learners.neighbours import Neighbours as Neighbours
from cscbench.learners.svm import KernelSVC as KernelSVC
from cscbench.learners.svm import KernelSVR as KernelSVR
from cscbench.learners.svm import OneSidedSVR as OneSidedSVR
from cscbench.methods.auto.blind import BlindAuto as BlindAuto
from cscbench.methods.auto.blind import MultilabelBlindAuto as MultilabelBlindAuto
from cscbench.methods.auto.multiclass import Auto as Auto
from cscbench.methods.auto.multilabel import MultilabelAuto as MultilabelAuto
from cscbench.methods.baselines.class_weight import ClassWeight as ClassWeight
from cscbench.methods.baselines.smote import SMOTE as SMOTE
from cscbench.methods.baselines.threshold import TunedThreshold as TunedThreshold
from cscbench.methods.credal.belief_order import BeliefOrder as BeliefOrder
from cscbench.methods.credal.credal_labels import CredalBR as CredalBR
from cscbench.methods.credal.credal_labels import CredalRank as CredalRank
from cscbench.methods.credal.label_network import MultilabelNBC as MultilabelNBC
from cscbench.methods.credal.label_network import MultilabelNCC as MultilabelNCC
from cscbench.methods.credal.marginals import MarginalBounds as MarginalBounds
from cscbench.methods.credal.ncc import NBC as NBC
from cscbench.methods.credal.ncc import NCC as NCC
from cscbench.methods.credal.ordinal import CredalOrdinal as CredalOrdinal
from cscbench.methods.credal.ordinal import OrdinalBayes as OrdinalBayes
from cscbench.methods.credal.precise_sets import RankInterval as RankInterval
from cscbench.methods.credal.precise_sets import SetBayes as SetBayes
from cscbench.methods.credal.rules import e_admissibility as e_admissibility
from cscbench.methods.credal.rules import interval_dominance as interval_dominance
from cscbench.methods.credal.rules import maximality as maximality
from cscbench.methods.credal.rules import minimax as minimax
from cscbench.methods.credal.rules import sign_preference as sign_preference
from cscbench.methods.credal.sets import ConvexHull as ConvexHull
from cscbench.methods.credal.sets import CredalSet as CredalSet
from cscbench.methods.credal.sets import DensityRatio as DensityRatio
from cscbench.methods.credal.sets import LinearConstraints as LinearConstraints
from cscbench.methods.credal.sets import LinearVacuous as LinearVacuous
from cscbench.methods.credal.sets import PBox as PBox
from cscbench.methods.credal.sets import ProbabilityIntervals as ProbabilityIntervals
from cscbench.methods.credal.sets import ProbabilityTree as ProbabilityTree
from cscbench.methods.credal.threshold_order import ThresholdOrder as ThresholdOrder
from cscbench.methods.credal.widened import Contaminated as Contaminated
from cscbench.methods.credal.widened import CredalEnsemble as CredalEnsemble
from cscbench.methods.deep.aosr import AOSRDNN as AOSRDNN
from cscbench.methods.deep.auxcst import AuxCST as AuxCST
from cscbench.methods.deep.csdnn import CSDNN as CSDNN
from cscbench.methods.deep.dnn import ABODDNN as ABODDNN
from cscbench.methods.deep.dnn import DNN as DNN
from cscbench.methods.deep.facle import BlindFaCLE as BlindFaCLE
from cscbench.methods.deep.facle import FaCLE as FaCLE
from cscbench.methods.deep.robust import BlindRobustDNN as BlindRobustDNN
from cscbench.methods.deep.robust import RobustDNN as RobustDNN
from cscbench.methods.deep.surrogate import BlindSurrogateDNN as BlindSurrogateDNN
from cscbench.methods.deep.surrogate import SurrogateDNN as SurrogateDNN
from cscbench.methods.multiclass.abod import ABOD as ABOD
from cscbench.methods.multiclass.all_pair_filter_tree import AllPairFilterTree as AllPairFilterTree
from cscbench.methods.multiclass.constant import Constant as Constant
from cscbench.methods.multiclass.costing import Costing as Costing
from cscbench.methods.multiclass.csovo import CSOVO as CSOVO
from cscbench.methods.multiclass.direct import CSBoost as CSBoost
from cscbench.methods.multiclass.direct import CSLogit as CSLogit
from cscbench.methods.multiclass.divide_and_conquer import DivideAndConquerTree as DivideAndConquerTree
from cscbench.methods.multiclass.dse import DSE as DSE
from cscbench.methods.multiclass.filter_tree import FilterTree as FilterTree
from cscbench.methods.multiclass.metacost import MetaCost as MetaCost
from cscbench.methods.multiclass.osr import OSR as OSR
from cscbench.methods.multiclass.ova import OVA as OVA
from cscbench.methods.multiclass.ovo import OVO as OVO
from cscbench.methods.multiclass.plain import Plain as Plain
from cscbench.methods.multiclass.regression import PerClassRegression as PerClassRegression
from cscbench.methods.multiclass.reject import Reject as Reject
from cscbench.methods.multiclass.secoc import SECOC as SECOC
from cscbench.methods.multiclass.soft import Soft as Soft
from cscbench.methods.multiclass.soft import SoftCSOVO as SoftCSOVO
from cscbench.methods.multiclass.soft import SoftFilterTree as SoftFilterTree
from cscbench.methods.multiclass.soft import SoftOSR as SoftOSR
from cscbench.methods.multiclass.wap import WAP as WAP
from cscbench.methods.multilabel.binary_relevance import BinaryRelevance as BinaryRelevance
from cscbench.methods.multilabel.cft import CFT as CFT
from cscbench.methods.multilabel.classifier_chain import ClassifierChain as ClassifierChain
from cscbench.methods.multilabel.classifier_chain import ECC as ECC
from cscbench.methods.multilabel.clems import CLEMS as CLEMS
from cscbench.methods.multilabel.constant import MultilabelConstant as MultilabelConstant
from cscbench.methods.multilabel.csrpe import CSRPE as CSRPE
from cscbench.methods.multilabel.faie import FaIE as FaIE
from cscbench.methods.multilabel.pcc import EPCC as EPCC
from cscbench.methods.multilabel.pcc import PCC as PCC
from cscbench.methods.multilabel.plst import CPLST as CPLST
from cscbench.methods.multilabel.plst import PLST as PLST
from cscbench.methods.multilabel.powerset import LabelPowerset as LabelPowerset
from cscbench.methods.multilabel.powerset import PowersetABOD as PowersetABOD
from cscbench.methods.multilabel.powerset import PowersetCSOVO as PowersetCSOVO
from cscbench.methods.multilabel.powerset import PowersetFilterTree as PowersetFilterTree
from cscbench.methods.multilabel.rakel import RAkEL as RAkEL
from cscbench.methods.multilabel.thresholds import ThresholdedBR as ThresholdedBR
from cscbench.model.model import Model as Model
from cscbench.report.formats import render as render
from cscbench.report.sensitivity import render_sensitivity as render_sensitivity

__version__: str

def init_cost(
    data: str | Path | DataFrame,
    out: str | Path | None = ...,
    *,
    alike: Iterable[str | Iterable[Any]] = ...,
    within: float | None = ...,
    across: float | None = ...,
    actions: str | Iterable[Any] = ...,
    experts: str | Iterable[Any] = ...,
    target: Hashable | None = ...,
    labels: Hashable | Iterable[Hashable] | None = ...,
    drop: Hashable | Iterable[Hashable] | None = ...,
    accept: Hashable | Iterable[Hashable] | None = ...,
    classes: Hashable | Iterable[Hashable] | None = ...,
    bins: int | None = ...,
    cost_columns: Hashable | Iterable[Hashable] | None = ...,
    group: Hashable | None = ...,
    encoding: str | None = ...,
    separator: str | None = ...,
    decimal: str | None = ...,
    header: int | None = ...,
    sheet: str | None = ...,
    date_format: str | None = ...,
    missing: Hashable | Iterable[Hashable] | None = ...,
    nominal: Hashable | Iterable[Hashable] | None = ...,
    text: Hashable | Iterable[Hashable] | None = ...,
    time: Hashable | None = ...,
    policy: Hashable | None = ...,
    fold_column: Hashable | None = ...,
    partial_labels: bool | None = ...,
) -> str | None: ...
def fit(
    *,
    out: str | Path | None = ...,
    on_progress: Callable[[float, float], None] = ...,
    algo: Any = ...,
    data: Any = ...,
    cost: Any = ...,
    learner: Any = ...,
    param: Mapping[str, Any] | None = ...,
    grid: Mapping[str, Any] | None = ...,
    tune: bool | None = ...,
    search: str | None = ...,
    test_size: float | None = ...,
    validation_size: float | None = ...,
    stratify: bool | None = ...,
    seed: int | None = ...,
    device: str | None = ...,
    capacity: str | Mapping[Any, Any] | None = ...,
    budget: float | None = ...,
    max_miss: str | Mapping[Any, Any] | None = ...,
    class_shares: str | Mapping[Any, Any] | None = ...,
    target: Hashable | None = ...,
    labels: Hashable | Iterable[Hashable] | None = ...,
    drop: Hashable | Iterable[Hashable] | None = ...,
    accept: Hashable | Iterable[Hashable] | None = ...,
    classes: Hashable | Iterable[Hashable] | None = ...,
    bins: int | None = ...,
    cost_columns: Hashable | Iterable[Hashable] | None = ...,
    group: Hashable | None = ...,
    encoding: str | None = ...,
    separator: str | None = ...,
    decimal: str | None = ...,
    header: int | None = ...,
    sheet: str | None = ...,
    date_format: str | None = ...,
    missing: Hashable | Iterable[Hashable] | None = ...,
    nominal: Hashable | Iterable[Hashable] | None = ...,
    text: Hashable | Iterable[Hashable] | None = ...,
    time: Hashable | None = ...,
    policy: Hashable | None = ...,
    fold_column: Hashable | None = ...,
    partial_labels: bool | None = ...,
) -> Model: ...
def predict(
    model: Model | str | Path,
    data: Any,
    *,
    cost: Any = ...,
    keep: Hashable | Iterable[Hashable] | None = ...,
    probabilities: bool | None = ...,
    explain: int | None = ...,
    capacity: str | Mapping[Any, Any] | None = ...,
    budget: float | None = ...,
    budget_total: float | None = ...,
    class_shares: str | Mapping[Any, Any] | None = ...,
    one_at_a_time: bool | None = ...,
    algo: str | None = ...,
    learner: str | None = ...,
    trust: Hashable | Iterable[Hashable] | None = ...,
    accept: Hashable | Iterable[Hashable] | None = ...,
    encoding: str | None = ...,
    separator: str | None = ...,
    decimal: str | None = ...,
    header: int | None = ...,
    sheet: str | None = ...,
    date_format: str | None = ...,
    missing: Hashable | Iterable[Hashable] | None = ...,
) -> DataFrame: ...
def run(
    experiment: str | Path | None = ...,
    *,
    algo: Any = ...,
    data: Any = ...,
    cost: Any = ...,
    learner: Any = ...,
    param: Mapping[str, Any] | None = ...,
    grid: Mapping[str, Any] | None = ...,
    baselines: bool | None = ...,
    tune: bool | None = ...,
    search: str | None = ...,
    repeats: int | None = ...,
    test_size: float | None = ...,
    folds: int | str | None = ...,
    test_data: Any = ...,
    outcomes: Any = ...,
    key: Hashable | None = ...,
    validation_size: float | None = ...,
    stratify: bool | None = ...,
    refit: bool | None = ...,
    seed: int | None = ...,
    jobs: int | None = ...,
    store: str | Path | None = ...,
    device: str | None = ...,
    timeout: float | None = ...,
    scheduler: str | None = ...,
    shard: str | None = ...,
    capacity: str | Mapping[Any, Any] | None = ...,
    budget: float | None = ...,
    max_miss: str | Mapping[Any, Any] | None = ...,
    class_shares: str | Mapping[Any, Any] | None = ...,
    by: Hashable | Iterable[Hashable] | None = ...,
    incumbent: Hashable | None = ...,
    importance: bool | None = ...,
    train_size: float | str | Iterable[float] | None = ...,
    asymmetry: float | str | Iterable[float] | None = ...,
    imbalance: float | str | Iterable[float] | None = ...,
    hide_labels: float | str | Iterable[float] | None = ...,
    target: Hashable | None = ...,
    labels: Hashable | Iterable[Hashable] | None = ...,
    drop: Hashable | Iterable[Hashable] | None = ...,
    accept: Hashable | Iterable[Hashable] | None = ...,
    classes: Hashable | Iterable[Hashable] | None = ...,
    bins: int | None = ...,
    cost_columns: Hashable | Iterable[Hashable] | None = ...,
    group: Hashable | None = ...,
    encoding: str | None = ...,
    separator: str | None = ...,
    decimal: str | None = ...,
    header: int | None = ...,
    sheet: str | None = ...,
    date_format: str | None = ...,
    missing: Hashable | Iterable[Hashable] | None = ...,
    nominal: Hashable | Iterable[Hashable] | None = ...,
    text: Hashable | Iterable[Hashable] | None = ...,
    time: Hashable | None = ...,
    policy: Hashable | None = ...,
    fold_column: Hashable | None = ...,
    partial_labels: bool | None = ...,
) -> DataFrame: ...
def score(
    models: Any,
    *,
    data: Any = ...,
    outcomes: Any = ...,
    key: Hashable | None = ...,
    store: str | Path | None = ...,
    by: Hashable | Iterable[Hashable] | None = ...,
    incumbent: Hashable | None = ...,
    cost: Any = ...,
    capacity: str | Mapping[Any, Any] | None = ...,
    budget: float | None = ...,
    budget_total: float | None = ...,
    class_shares: str | Mapping[Any, Any] | None = ...,
    one_at_a_time: bool | None = ...,
    algo: str | None = ...,
    learner: str | None = ...,
    trust: Hashable | Iterable[Hashable] | None = ...,
    accept: Hashable | Iterable[Hashable] | None = ...,
    encoding: str | None = ...,
    separator: str | None = ...,
    decimal: str | None = ...,
    header: int | None = ...,
    sheet: str | None = ...,
    date_format: str | None = ...,
    missing: Hashable | Iterable[Hashable] | None = ...,
    policy: Hashable | None = ...,
    labels: Hashable | Iterable[Hashable] | None = ...,
    classes: Hashable | Iterable[Hashable] | None = ...,
    cost_columns: Hashable | Iterable[Hashable] | None = ...,
    partial_labels: bool | None = ...,
    target: Hashable | None = ...,
    group: Hashable | None = ...,
) -> DataFrame: ...
