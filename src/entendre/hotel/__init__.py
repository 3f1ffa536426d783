"""The bundled hotel domain, in French and English. Its examples are synthetic: a model wrote them."""

from pathlib import Path

from entendre.errors import EntendreError

LANGUAGES = ("en", "fr")


def domain_path(language: str) -> Path:
    """The domain file for a language code such as `fr` or `en-GB`."""
    code = language.replace("_", "-").partition("-")[0].lower()
    if code not in LANGUAGES:
        raise EntendreError(f"the hotel domain is not written in {language!r}; choose {' or '.join(LANGUAGES)}")
    return Path(__file__).with_name(f"{code}.yml")
