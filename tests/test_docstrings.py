import doctest
import importlib
import pkgutil

import pytest

import swarmfit

MODULES = [module.name for module in pkgutil.walk_packages(swarmfit.__path__, "swarmfit.")]
# The bridges have no examples, and need packages that the test extra does not bring.
LEFT_OUT = ("swarmfit._core", "swarmfit.models.rnn._torch", "swarmfit.sweeps._pygmo")
EXAMPLES = [
    docstring
    for name in MODULES
    if not name.startswith(LEFT_OUT)
    for docstring in doctest.DocTestFinder().find(importlib.import_module(name))
    if docstring.examples
]


@pytest.mark.parametrize("docstring", EXAMPLES, ids=lambda docstring: docstring.name)
def test_example_prints_what_it_shows(docstring):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(docstring).failed == 0
