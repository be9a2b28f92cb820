"""NLTK's Punkt module without the rest of NLTK."""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType

_PUNKT = "nltk.tokenize.punkt"


def import_punkt() -> ModuleType:
    """`import nltk` loads all its toolkits, and SciPy and scikit-learn if they are there: up to
    2 s and 100 MB in every process. So its packages are entered without being run, then
    forgotten, which leaves a later `import nltk` whole.
    """
    if "nltk" in sys.modules:
        return import_module(_PUNKT)
    try:
        for package in ("nltk", "nltk.tokenize"):
            if spec := find_spec(package):
                sys.modules[package] = module_from_spec(spec)
        return import_module(_PUNKT)
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "nltk"]:
            del sys.modules[name]
