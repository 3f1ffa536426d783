"""Whisper, run by faster-whisper. A turn that fits its window of 30 s gets the beam's whole n-best list."""

from dataclasses import asdict
from typing import Any

from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from entendre.errors import EntendreError
from entendre.maths.arrays import Floats
from entendre.speech.audio import RATE
from entendre.speech.weights import whisper_folder

_DEFAULT = "small"  # The smaller ones mishear much of French.
_BEAM = 5
_TOKENS_A_SECOND, _SPARE_TOKENS = 12, 16  # More than anyone says, and a bound on Whisper's loops.


class Whisper:
    """A model for one turn after another, in one language."""

    def __init__(self, language: str, model: str | None) -> None:
        folder = str(whisper_folder(model or _DEFAULT))
        try:
            self._model = WhisperModel(folder, device="cpu", compute_type="int8")
        except (RuntimeError, ValueError, MemoryError) as error:
            raise EntendreError(f"Whisper cannot be loaded ({error}); fetch this folder again", folder) from None
        if language not in self._model.supported_languages:
            raise EntendreError(f"this Whisper does not know the language {language!r}; choose another model")
        self._language = language
        self._tokenizer = Tokenizer(
            self._model.hf_tokenizer, self._model.model.is_multilingual, task="transcribe", language=language
        )

    def recognise(self, samples: Floats) -> dict[str, Any]:
        """The `asr` of one turn."""
        if len(samples) <= self._model.feature_extractor.n_samples:
            return {"nbest": self._nbest(samples)}
        segments, _ = self._model.transcribe(samples, self._language, temperature=0.0, vad_filter=True)
        return {"whisper": {"segments": [asdict(segment) for segment in segments]}}

    def _nbest(self, samples: Floats) -> list[dict[str, Any]]:
        model, tokenizer = self._model, self._tokenizer
        encoded = model.encode(pad_or_trim(model.feature_extractor(samples)))
        (beam,) = model.model.generate(
            encoded,
            [model.get_prompt(tokenizer, [], without_timestamps=True)],
            beam_size=_BEAM,
            num_hypotheses=_BEAM,
            # CTranslate2 generates half of this length at most.
            max_length=min(model.max_length, 2 * (_SPARE_TOKENS + _TOKENS_A_SECOND * len(samples) // RATE)),
            return_scores=True,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
        )
        # Scores are means over tokens. One length for all makes them sums, and keeps Whisper's ranking.
        length = len(beam.sequences_ids[0]) + 1
        return [
            {"text": tokenizer.decode(tokens).strip(), "logp": round(mean * length, 4)}
            for tokens, mean in zip(beam.sequences_ids, beam.scores, strict=True)
        ]
