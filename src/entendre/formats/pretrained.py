"""Reads an encoder's input embeddings from a folder, or from the Hugging Face hub."""

import logging
import os
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open

from entendre.errors import EntendreError
from entendre.languages import base_language
from entendre.maths.arrays import Floats, Longs
from entendre.words.vectors import Pretrained

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FILES = ("tokenizer.json", "model.safetensors")
_TABLE_NAMES = ("word_embeddings.weight", "embeddings")
_BLOCK = 2048
_REMEDY = (
    "train without vectors (--vectors none), or give a folder that holds a model's "
    "tokenizer.json and model.safetensors (--vectors FOLDER)"
)


def read_pretrained(source: str | os.PathLike[str] | None, language: str) -> Pretrained:
    """The table of a folder or of a named model; by default, the one that suits the language."""
    name = str(source or (ENGLISH if base_language(language) == "en" else MULTILINGUAL))
    tokenizer, weights = (Path(name, file) if Path(name).is_dir() else _fetch(name, file) for file in _FILES)
    try:
        pieces, opens_word = _pieces(msgspec.json.decode(tokenizer.read_bytes())["model"])
        tensors = safe_open(weights, "np")
        names = [key for key in tensors.keys() if key.endswith(_TABLE_NAMES)]  # noqa: SIM118
        table = tensors.get_slice(names[0])
        size, _ = table.get_shape()
        if not 0 < len(pieces) <= size or not table[:1].size:
            raise ValueError(f"{len(pieces)} pieces, and a table of shape {table.get_shape()}")
    except (OSError, LookupError, TypeError, ValueError, SafetensorError) as error:
        raise EntendreError(f"no word vectors can be read here ({error}); {_REMEDY}", name) from None

    def rows(wanted: Longs) -> Floats:
        # A multilingual table is ten times the size of what is kept of it, so it is never read whole.
        blocks = ((start, table[start : min(start + _BLOCK, size)]) for start in range(0, size, _BLOCK))
        kept = [block[wanted[(start <= wanted) & (wanted < start + _BLOCK)] - start] for start, block in blocks]
        return np.concatenate(kept, dtype=np.float32)

    return Pretrained(pieces, opens_word, rows)


def _fetch(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file)
        if isinstance(cached, str):
            return Path(cached)
        logging.getLogger("entendre").warning("Downloading %s of %s. This happens once.", file, name)
        return Path(hf_hub_download(name, file))
    except Exception as error:  # The hub's errors, and its HTTP client's, have no common base.
        raise EntendreError(
            f"the word vectors are not a folder and cannot be downloaded ({type(error).__name__}); {_REMEDY}",
            name,
        ) from None


def _pieces(model: dict[str, Any]) -> tuple[list[str], list[bool]]:
    # Files of older tokenizers do not name their type.
    if "merges" in model:
        raise ValueError("its tokenizer is BPE, where WordPiece or Unigram is needed")
    if isinstance(model["vocab"], list):
        spelled = [piece for piece, _ in model["vocab"]]
        return [piece.removeprefix("▁") for piece in spelled], [piece.startswith("▁") for piece in spelled]
    spelled, mark = sorted(model["vocab"], key=model["vocab"].get), model["continuing_subword_prefix"]
    return [piece.removeprefix(mark) for piece in spelled], [not piece.startswith(mark) for piece in spelled]
