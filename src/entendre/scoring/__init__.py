"""Figures for any system's readings, against labelled records."""

from entendre.scoring.figures import Scores
from entendre.scoring.scorer import score

__all__ = ["Scores", "score"]
