"""What `entendre check` finds: faults in the data, and how well a model learns from it."""

from entendre.checking.checker import check
from entendre.checking.report import Finding, Report

__all__ = ["Finding", "Report", "check"]
