"""Typed values: numbers, dates, times, durations, money and temperatures, spoken or written.

scanner -> automaton (of a language's grammar) -> captured parts -> resolution -> JSON
"""

from entendre.values.reader import CLOCK_TYPES, TYPES, find, read

__all__ = ["CLOCK_TYPES", "TYPES", "find", "read"]
