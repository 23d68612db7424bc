"""Bagged extreme learning machines for ZigZag direction, with an honest verdict."""

from importlib import import_module
from typing import Any

# Loaded on first use: scikit-learn alone takes longer to import than `predict` takes to run.
_HOMES = {
    "InputError": "errors",
    "read_quotes": "quotes.reader",
    "load_model": "live.storage",
    "ELMEnsembleClassifier": "estimators.elm",
    "NoiseFilter": "estimators.noise",
    "HINoVSelector": "estimators.hinov",
    "BorutaSelector": "estimators.boruta",
    "WoEBinner": "estimators.woe",
    "OneRClassifier": "estimators.oner",
    "DeepNetClassifier": "estimators.deep_net",
    "MultiViewStackClassifier": "estimators.stack",
    "RestartPerceptronClassifier": "estimators.perceptron",
    "leave_one_out": "estimators.leave_one_out",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'elmgrove' has no attribute {name!r}")
    return getattr(import_module(f"elmgrove.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
