"""The versions that can bear on a score."""

import platform
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.metadata import packages_distributions, version

import cscbench
from cscbench.experiment.contender import Contender
from cscbench.experiment.plugins.learners import LearnerMaker
from cscbench.experiment.plugins.methods import PluginEntry
from cscbench.experiment.plugins.revision import imported_packages
from cscbench.extras import LIBRARIES

_ALWAYS = ("numpy", "scipy", "scikit-learn", "numba", "pandas")


def installed_versions(contenders: Iterable[Contender] = ()) -> dict[str, str]:
    """With those of the libraries that these methods' plug-ins and extras use."""
    packages = {package for contender in contenders for package in _packages(contender)}
    owners = packages_distributions() if packages else {}
    further = sorted({name for package in packages for name in owners.get(package, ())})
    versions = {name: version(name) for name in (*_ALWAYS, *further)}
    return versions | {"cscbench": cscbench.__version__, "python": platform.python_version()}


def _packages(contender: Contender) -> Iterator[str]:
    entry, make = contender.entry, contender.family and contender.family.classifier
    for part in (entry, contender.family):
        if part and part.extra:
            yield LIBRARIES[part.extra][0]
    if isinstance(entry, PluginEntry):
        yield from imported_packages(entry.code)
    if isinstance(make, LearnerMaker):
        yield from imported_packages(make.code)
    elif isinstance(make, partial) and make.args:  # a copy of an estimator that Python gave
        yield type(make.args[0]).__module__.partition(".")[0]
