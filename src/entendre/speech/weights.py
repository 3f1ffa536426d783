"""Whisper's weights as their makers publish them, rewritten once in CTranslate2's layout.

CTranslate2's own converter needs PyTorch and Transformers. Renaming the arrays needs neither.
"""

import hashlib
import json
import logging
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import cached_assets_path, snapshot_download
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from entendre.errors import EntendreError

_CONVERTED = "model.bin"
_KEPT = ("tokenizer.json", "preprocessor_config.json")
_FILES = [*_KEPT, "config.json", "generation_config.json", "model.safetensors", _CONVERTED, "vocabulary.*"]
_REMEDY = "give a size (tiny, base, small, medium, large-v3), a name on the hub, or a model's folder"


def whisper_folder(model: str) -> Path:
    """A folder that faster-whisper can load, for a size, a name on the hub, or a folder in either layout."""
    if Path(model, _CONVERTED).is_file():
        return Path(model)
    weights = Path(model, "model.safetensors")
    local = weights.is_file()
    name = model if local or "/" in model else f"openai/whisper-{model}"
    identity = f"{weights.resolve()} {weights.stat().st_mtime_ns}" if local else name
    try:
        folder = cached_assets_path("entendre", "whisper") / hashlib.sha256(identity.encode()).hexdigest()[:16]
        if not folder.is_dir():
            source = Path(model) if local else _download(name)
            if (source / _CONVERTED).is_file():
                return source
            _convert(source, folder)
    except (OSError, KeyError, json.JSONDecodeError, SafetensorError) as error:
        raise EntendreError(f"cannot be converted as a Whisper model ({error}); {_REMEDY}", model) from None
    return folder


def _download(name: str) -> Path:
    logging.getLogger("entendre").warning("Fetching %s. It is kept for next time.", name)
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # The hub's errors, and its HTTP client's, have no common base.
        problem = f"is not a model's folder, and cannot be downloaded ({type(error).__name__}); {_REMEDY}"
        raise EntendreError(problem, name) from None


def _convert(source: Path, folder: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    sizes = ("encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads")
    spec = WhisperSpec(*(config[size] for size in sizes))
    with safe_open(source / "model.safetensors", "np") as file:
        _Arrays(file).fill(spec)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())

    ids = Tokenizer.from_buffer((source / "tokenizer.json").read_bytes()).get_vocab()
    times = [f"<|{step / 50:.2f}|>" for step in range(config["vocab_size"] - len(ids))]
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__) + times)
    spec.validate()
    spec.optimize(quantization="int8")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        spec.save(str(draft))
        for name in _KEPT:
            shutil.copyfile(source / name, draft / name)
        if not folder.is_dir():  # Another process may have finished first.
            draft.rename(folder)


class _Arrays:
    def __init__(self, file: Any) -> None:
        self._file = file

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._get("decoder.embed_tokens.weight")
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._get(f"{side}.embed_positions.weight")
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for index, layer in enumerate(stack.layer):
                name = f"{side}.layers.{index}"
                self._attention(layer.self_attention, f"{name}.self_attn", ["qkv", ["out"]])
                if side == "decoder":
                    self._attention(layer.attention, f"{name}.encoder_attn", ["q", "kv", ["out"]])
                self._linear(layer.ffn.linear_0, f"{name}.fc1")
                self._linear(layer.ffn.linear_1, f"{name}.fc2")
                self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _attention(self, attention: Any, name: str, groups: list[Any]) -> None:
        for linear, group in zip(attention.linear, groups, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group))
        self._norm(attention.layer_norm, f"{name}_layer_norm")

    def _linear(self, linear: Any, *names: str) -> None:
        """Several projections of one input are stacked into one. That of the keys has no bias."""
        weights = [self._get(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self._get(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")

    def _get(self, name: str) -> Any:
        return self._file.get_tensor(f"model.{name}").astype(np.float32, copy=False)
