"""The small working bot that a new user starts from."""

import json
import os
from importlib.resources import files
from pathlib import Path

from entendre.errors import EntendreError
from entendre.files import replacing
from entendre.formats.bots.schema import domain_schema


def write_starter(folder: str | Path) -> Path:
    """Write the starter domain and the format's schema in a folder, and return the domain's path."""
    path = Path(folder) / "domain.yml"
    if os.path.lexists(path):
        raise EntendreError("already exists, and is left as it is; give another folder", str(path))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EntendreError(f"cannot be made ({error.strerror}); give another folder", str(folder)) from None
    with replacing(path.with_name("domain.schema.json")) as stream:
        stream.write(json.dumps(domain_schema(), indent=2).encode() + b"\n")
    with replacing(path) as stream:
        stream.write((files(__package__) / "starter.yml").read_bytes())
    return path
