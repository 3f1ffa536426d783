"""The one way in which this package compiles a function."""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise; infinities keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk."""
    compiled = _compile(function)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:
        pass  # No folder is writable, so each process compiles.
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """A kernel that only other kernels call. It compiles faster, having no Python entry point."""
    return cast(Function, _compile(function, no_cpython_wrapper=True))


def leaf(function: Function) -> Function:
    """An `inner` kernel that neither allocates nor returns arrays, and so counts no references."""
    return cast(Function, _compile(function, no_cpython_wrapper=True, _nrt=False))


def _compile(function: Any, **options: bool) -> Any:
    decorate = njit(nogil=True, fastmath=_FAST_MATH, error_model="numpy", no_cfunc_wrapper=True, **options)
    compiled = decorate(function)
    template = compiled.get_call_template
    compiled.get_call_template = lambda arguments, named: template(tuple(map(_widen, arguments)), named)
    return compiled


def _widen(kind: Any) -> Any:
    """Numba would compile a callee again for each constant, and each width of integer, that it is given."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


class _Cache(FunctionCache):
    """Numba watches a kernel's own file only, and would reuse code built from older callees."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        files = sorted(_source_files(self._py_func, set()))
        return super()._index_key(sig, codegen), tuple(Path(file).stat().st_mtime for file in files)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        found = super().load_overload(sig, target_context)
        if found is None:
            _announce()
        return found

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            pass  # A full disk costs the next process a compilation, and this one nothing.


def _source_files(function: Any, seen: set[Any]) -> set[str]:
    seen.add(function)
    files = {function.__code__.co_filename}
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if isinstance(callee, Dispatcher) and callee.py_func not in seen:
            files |= _source_files(callee.py_func, seen)
    return files


@cache
def _announce() -> None:
    logging.getLogger("entendre").warning("Compiling for this machine. This happens once, in under 30 s.")
