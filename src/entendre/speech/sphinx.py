"""PocketSphinx: small and fast, with English inside its wheel, and whole lattices for output."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from pocketsphinx import Decoder

from entendre.errors import EntendreError
from entendre.maths.arrays import Floats
from entendre.speech.audio import RATE

# What a model's folder holds, at any depth: the acoustic model's definition, the words and the n-grams.
_PARTS = {"hmm": ("mdef",), "dict": ("*.dict", "*.dic"), "lm": ("*.lm.bin", "*.lm")}


class Sphinx:
    """A decoder for one turn after another."""

    def __init__(self, language: str, model: str | None) -> None:
        if model is None and language != "en":
            raise EntendreError(
                f"PocketSphinx comes with English only; give the folder of a model for {language!r}, or use Whisper"
            )
        parts = _parts(Path(model)) if model else {}
        try:
            self._decoder = Decoder(samprate=RATE, loglevel="FATAL", **parts)
        except RuntimeError:
            raise EntendreError("PocketSphinx cannot load this model; check its files", model or "") from None

    def recognise(self, samples: Floats) -> dict[str, Any]:
        """The `asr` of one turn: the decoder's own best words, and its lattice."""
        decoder = self._decoder
        decoder.reinit_feat()  # Otherwise the noise and the mean of one file carry over to the next.
        decoder.start_utt()
        decoder.process_raw((samples * 32767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        best = decoder.hyp()  # This search also gives the lattice its posteriors.
        if best is None:
            return {"nbest": []}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "turn.slf")
            decoder.get_lattice().write_htk(str(path))
            return {"nbest": [{"text": best.hypstr}], "htk": path.read_text("utf-8")}


def _parts(folder: Path) -> dict[str, str]:
    parts = {}
    for option, patterns in _PARTS.items():
        found = [file for pattern in patterns for file in sorted(folder.rglob(pattern))]
        if not (found := [file for file in found if "phone" not in file.name]):
            raise EntendreError(f"holds no {' or '.join(patterns)}; give a PocketSphinx model's folder", str(folder))
        parts[option] = str(found[0].parent if option == "hmm" else found[0])
    return parts
