"""Every method that can be selected, and the selections that make the paper's Table 2."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from entendre.errors import EntendreError
from entendre.maths.ngrams import Smoothing


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """docs/two-plus-one.md explains each field, beside its section of the paper."""

    smoothing: Smoothing = "kneser-ney"
    null: Literal["split", "single"] = "split"
    classes: bool = True
    drop_fillers: bool = True
    values: Literal["rules", "stochastic", "penalties"] = "penalties"
    share_values: bool = False
    propagate_modes: bool = True
    specifiers: Literal["joint", "rules", "classifier"] = "classifier"
    context: bool = True
    shortlist: Annotated[int, Meta(ge=1, le=1000)] = 5


def options_from(given: dict[str, Any] | None) -> Options:
    """Checked options, from a user's JSON data."""
    try:
        return msgspec.convert(given or {}, Options, strict=False)
    except msgspec.ValidationError as error:
        raise EntendreError(f"the 2+1 engine's options are faulty ({error}); docs/two-plus-one.md lists them") from None


_REFERENCE = Options(values="rules", propagate_modes=False, specifiers="joint")
_MODES = replace(_REFERENCE, values="penalties", propagate_modes=True)

# Each row adds to the one before. The last is the classifier that the paper's conclusion proposes.
TABLE_2 = {
    "reference": _REFERENCE,
    "stochastic": replace(_REFERENCE, values="stochastic"),
    "penalties": replace(_REFERENCE, values="penalties"),
    "modes": _MODES,
    "specifiers": replace(_MODES, specifiers="rules"),
    "classifier": replace(_MODES, specifiers="classifier"),
}
