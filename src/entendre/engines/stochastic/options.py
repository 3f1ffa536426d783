"""Every method that can be selected, and the selections that make the paper's Table 2."""

from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from entendre.errors import EntendreError
from entendre.maths.ngrams import Smoothing

_LONGEST = 1_000  # shortlist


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
    shortlist: Annotated[int, Meta(ge=1, le=_LONGEST)] = 5


def options_from(given: dict[str, Any] | None) -> Options:
    """Checked options, from a user's JSON data."""
    for name, value in (given or {}).items():
        if name not in Options.__struct_fields__:
            raise EntendreError(f"the 2+1 engine has no option {name!r}; choose {', '.join(Options.__struct_fields__)}")
        try:
            msgspec.convert({name: value}, Options, strict=False)
        except msgspec.ValidationError:
            kind = Options.__annotations__[name]
            choices = f"1 to {_LONGEST:,}" if name == "shortlist" else " or ".join(get_args(kind) or ("true", "false"))
            raise EntendreError(f"the 2+1 engine's option {name} is {value!r}; choose {choices}") from None
    return msgspec.convert(given or {}, Options, strict=False)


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
