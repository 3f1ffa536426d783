"""From a file's bytes to its text: the one place where readers open files."""

import gzip
import os
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from entendre.errors import EntendreError

FilePath = str | os.PathLike[str]
YAML_EXTENSIONS = (".yml", ".yaml")


@contextmanager
def opened(path: FilePath) -> Iterator[BufferedIOBase]:
    """The file's bytes, unpacked if its name ends in `.gz`."""
    try:
        with gzip.open(path) if Path(path).suffix.lower() == ".gz" else Path(path).open("rb") as stream:
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EntendreError(f"not a whole gzip file ({error}); compress it again", str(path)) from None
    except OSError as error:
        raise EntendreError(f"cannot be read ({error.strerror}); check the path", str(path)) from None


def decode(data: bytes, encoding: str, name: str) -> str:
    """The text of `data`, which is the file `name`, without any byte-order mark."""
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = 1 + data.count(b"\n", 0, error.start)
        raise undecodable(data[error.start], encoding, f"{name}:{line}") from None
    except (LookupError, UnicodeError):
        raise EntendreError(
            f"{encoding!r} is not a text encoding; give --encoding a name such as utf-8 or cp1252"
        ) from None


def undecodable(byte: int, encoding: str, place: str) -> EntendreError:
    """The error for a byte that the encoding does not allow."""
    return EntendreError(
        f"the byte 0x{byte:02x} is not {encoding.upper()} text; save the file as UTF-8, "
        "or name its encoding, as in --encoding cp1252 or --encoding utf-16",
        place,
    )


def read_text(path: FilePath, encoding: str = "utf-8") -> str:
    """The file's text, with every line end as `\\n`."""
    with opened(path) as stream:
        text = decode(stream.read(), encoding, str(path))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def composed(text: str) -> str:
    """The text with each accent joined to its letter."""
    return unicodedata.normalize("NFC", text)


def extension(path: FilePath) -> str:
    """The extension in lower case, under any `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix
