"""What `demo` shows: the hotel model, trained once and kept, and sentences to try on it."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from math import log
from pathlib import Path
from tempfile import TemporaryDirectory

from entendre import __version__, api, formats, hotel
from entendre.cli.console import note, progress_bar
from entendre.errors import EntendreError
from entendre.languages import facts


def examples(language: str) -> tuple[str, ...]:
    """Sentences that show modes, specifiers, typed values and nested frames."""
    return tuple(facts(language, "demo")["examples"])


def system_language() -> str:
    """The language of the user's locale if the domain is written in it, or else the domain's first."""
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    return locale[:2] if locale[:2] in hotel.LANGUAGES else hotel.LANGUAGES[0]


def language_of(text: str) -> str:
    """The language whose examples make the text's letter trigrams likeliest, with add-one smoothing."""
    said = _trigrams(text)

    def likelihood(language: str) -> float:
        records = formats.read(hotel.domain_path(language)).records
        seen = _trigrams(" ".join(record.text or "" for record in records))
        mass = seen.total() + len(seen)
        return sum(count * log((seen[trigram] + 1) / mass) for trigram, count in said.items())

    return max(hotel.LANGUAGES, key=likelihood) if said else system_language()


def _trigrams(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(re.findall(r"[^\W\d]+", text.lower())).items():
        for start in range(len(word)):
            counts[f" {word} "[start : start + 3]] += count
    return counts


@contextmanager
def hotel_model(language: str) -> Iterator[tuple[api.Model, Path]]:
    """The model and its file, which is temporary if the user's cache cannot be written to."""
    domain = hotel.domain_path(language)
    digest = sha256(__version__.encode())
    for source in sorted(filter(Path.is_file, domain.parent.iterdir())):
        digest.update(source.read_bytes())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (no home)
    path = cache / "entendre" / f"demo-{digest.hexdigest()[:16]}" / f"hotel-{domain.stem}.model"
    with ExitStack() as temporary:
        try:
            model = api.load(path)
        except EntendreError:
            note(f"Training on the hotel domain ({domain.stem}). This happens once.")
            with progress_bar() as progress:
                model = api.train(domain, vectors="none", progress=progress)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                model.save(path)
            except (OSError, EntendreError):
                path = Path(temporary.enter_context(TemporaryDirectory()), path.name)
                model.save(path)
        yield model, path
