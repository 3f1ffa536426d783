"""The one way in which this package compiles a function.

Beyond `numba.njit`, everything here shortens the first run's compilation or keeps its cache true.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

from llvmlite import binding
from numba import extending, typeof, types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.typed_passes import NopythonTypeInference

from entendre.collector import collector_paused

Function = TypeVar("Function", bound=Callable[..., Any])
intrinsic: Callable[[Any], Any] = extending.intrinsic

_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},  # Sums may vectorise; infinities keep their meaning.
    "_nrt": True,
}


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk."""
    return _cached(function, dict(_OPTIONS))


def leaf_kernel(function: Function) -> Function:
    """A kernel that counts no references, as a `leaf` does not, and so compiles faster. It returns no array."""
    return _cached(function, _OPTIONS | {"_nrt": False})


def _cached(function: Function, options: dict[str, Any]) -> Function:
    compiled = _Kernel(function, targetoptions=options, pipeline_class=_KernelCompiler)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, _Callee(function, targetoptions=dict(_OPTIONS), pipeline_class=_CalleeCompiler))


def leaf(function: Function) -> Function:
    """An `inner` function that counts no references, and so allocates only from a scratch.

    It may return an array that is not from a scratch only to another leaf.
    """
    options = _OPTIONS | {"_nrt": False}
    return cast(Function, _Callee(function, targetoptions=options, pipeline_class=_CalleeCompiler))


def unchecked(function: Function) -> Function:
    """A kernel whose arguments always have the types of its first call, called without comparing them."""
    entry: Any = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, function).compile(tuple(map(typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


class _Kernel(CPUDispatcher):
    def compile(self, sig: Any) -> Any:
        if not isinstance(self._cache, _Cache):
            _announce("No folder can keep the result, so every run does; set NUMBA_CACHE_DIR to one that can.")
        with collector_paused():  # Collections would take a tenth of the time, and free little.
            return super().compile(sig)

    @cached_property
    def _numba_type_(self) -> Any:
        """What a compiled caller sees: the same function, without the machine code that only Python needs."""
        return types.Dispatcher(self._callee)

    @cached_property
    def _callee(self) -> Any:
        return inner(self.py_func)


class _Callee(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile a callee again for each constant, and each width of integer, that it is given.
        kinds = map(types.unliteral, args)
        widened = [types.int64 if isinstance(kind, types.Integer) and kind.signed else kind for kind in kinds]
        return super().get_call_template(tuple(widened), kws)

    def add_overload(self, cres: Any) -> None:
        self.overloads[tuple(cres.signature.args)] = cres


class _KernelCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)


class _CalleeCompiler(Compiler):
    """Stops short of machine code. Numba would optimise a callee again in each caller, up the chain."""

    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [(_Inference if one is NopythonTypeInference else one, name) for one, name in pipeline.passes]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, func: Any) -> Any:
        state = self.state
        state.flags.no_compile = state.flags.no_cpython_wrapper = True
        state.library = _Unoptimised(state.targetctx.codegen(), func.__qualname__)
        result = super().compile_extra(func)

        def entry_point(*_: Any) -> None:
            raise TypeError(f"{func.__name__} is for compiled callers only")

        state.targetctx.insert_user_function(entry_point, result.fndesc, [result.library])
        return result._replace(entry_point=entry_point)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Inference(NopythonTypeInference):
    """Lets a leaf return an array."""

    _name = "entendre_inference"

    def run_pass(self, state: Any) -> Any:
        counted, state.targetctx.enable_nrt = state.targetctx.enable_nrt, True
        try:
            return super().run_pass(state)
        finally:
            state.targetctx.enable_nrt = counted


class _Library(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout


class _Unoptimised(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(_Library):
    """A kernel and its callees, optimised once. Unrolling would make them slower to compile and no faster to run."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr" and function.name.startswith("_ZN8entendre"):
                # LLVM may then drop the arguments that it ignores, so no other module may find it by its name.
                function.linkage, function.name = "internal", f"own{function.name}"
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization = True
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.slp_vectorization = False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class _Cache(FunctionCache):
    """Numba watches a kernel's own file only, and would reuse code built from older callees."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        files = sorted(_source_files(self._py_func, set()))
        return super()._index_key(sig, codegen), tuple(Path(file).stat().st_mtime for file in files)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # Numba's own method first imports all that it could compile with, which doubles start-up.
            rtsys.initialize(target_context)
            found = self._load_overload(sig, target_context)
        except (AttributeError, ImportError, EOFError, OSError, TypeError, UnpicklingError):
            found = None  # An earlier release wrote this cache, and it names types that are gone.
            with suppress(OSError):
                self.flush()
        if found is None:
            _announce("This happens once, and takes under half a minute.")
        return found

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs the next process a compilation, and this one nothing.
            super().save_overload(sig, data)


def _source_files(function: Any, seen: set[Any]) -> set[str]:
    seen.add(function)
    files = {function.__code__.co_filename}
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if isinstance(callee, CPUDispatcher) and callee.py_func not in seen:
            files |= _source_files(callee.py_func, seen)
    return files


@cache
def _announce(outlook: str) -> None:
    logging.getLogger("entendre").warning("Compiling for this machine. %s", outlook)
