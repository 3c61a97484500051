"""No module imports itself through others, even inside a function or only for its types."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def test_the_imports_have_no_circle():
    graph = grimp.build_graph("cscbench", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(imports) > 100
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))
