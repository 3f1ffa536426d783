"""Spoken language understanding: from what a caller said to segments, frame trees and ranked readings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from entendre.errors import EntendreError

if TYPE_CHECKING:
    from entendre import values
    from entendre.api import Model, load, train
    from entendre.records import Element, Frame, Record, Result, Segment

__version__ = "0.2.0"
__all__ = [
    "Element",
    "EntendreError",
    "Frame",
    "Model",
    "Record",
    "Result",
    "Segment",
    "load",
    "train",
    "values",
]


def __getattr__(name: str) -> Any:
    # Numba takes longer to import than `entendre --help` may take to run.
    if name == "values":
        return import_module("entendre.values")
    if name in __all__:
        home = "api" if name in ("Model", "load", "train") else "records"
        return getattr(import_module(f"entendre.{home}"), name)
    raise AttributeError(f"module 'entendre' has no attribute {name!r}")
