"""Engines find a turn's intent and segments."""
