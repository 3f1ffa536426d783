"""The engine of Bonneau-Maynard & Lefèvre, "A 2+1-level stochastic understanding model"."""

from entendre.engines.stochastic.engine import StochasticEngine
from entendre.engines.stochastic.options import TABLE_2, Options, options_from
from entendre.engines.stochastic.training import train_stochastic

__all__ = ["TABLE_2", "Options", "StochasticEngine", "options_from", "train_stochastic"]
