"""What `import misheard` offers, and what it leaves alone."""

import ast
import pkgutil
import subprocess
import sys
from pathlib import Path

import misheard

UNCHANGED = """
import logging, os, sys, warnings

import misheard
assert not {"numpy", "pandas", "numba", "torch", "matplotlib", "pydantic"} & set(sys.modules)
assert "score" in dir(misheard)

import matplotlib, numba, numpy as np, pandas as pd, scipy.special

def state():
    root = logging.getLogger()
    return {
        "cache": numba.config.CACHE_DIR,
        "environment": dict(os.environ),
        "backend": matplotlib.get_backend(auto_select=False),
        "style": {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key != "backend"},
        "logging": (root.level, root.handlers[:], logging.getLogger("misheard").handlers[:]),
        "warnings": warnings.filters[:],
    }

before = state()
del sys.modules["misheard"]
from misheard import *
mfcc(mix(np.sin(np.arange(16_000) / 10), 0), dynamics=True)
table = pd.DataFrame({"utterance": ["a"], "text": ["two"], "response": ["2"]})
score(table[["utterance", "text"]], table)
for name, value in state().items():
    assert value == before[name], (name, value, before[name])
assert "torch" not in sys.modules
"""


def test_importing_is_light_and_using_changes_nothing_for_other_libraries():
    done = subprocess.run([sys.executable, "-c", UNCHANGED], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_no_module_can_shadow_a_public_name():
    assert not {one.name for one in pkgutil.iter_modules(misheard.__path__)} & {*misheard.__all__}


def test_type_checkers_see_the_names_that_programs_get():
    tree = ast.parse(Path(misheard.__file__).read_text(encoding="utf-8"))
    (checking,) = (node for node in tree.body if isinstance(node, ast.If))
    declared = {node.names[0].asname: node.module for node in checking.body}
    assert declared == {name: getattr(misheard, name).__module__ for name in misheard.__all__}
