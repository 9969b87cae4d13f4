"""Finds GPT-2's files, and reads them in the layout of chapters/ch12/contract.hpp."""

import json
from collections.abc import Iterator
from pathlib import Path

import huggingface_hub
import numpy as np
import safetensors
from numpy.typing import NDArray
from tokenizers import Tokenizer  # type: ignore[import-untyped]

PUBLISHED = "openai-community/gpt2"
HEAD_WIDTH = 64


class BadInput(Exception):
    """Its text tells the user what is wrong."""


def download(name: str) -> Path:
    saved = huggingface_hub.try_to_load_from_cache(PUBLISHED, name)
    try:
        return Path(
            saved if isinstance(saved, str) else huggingface_hub.hf_hub_download(PUBLISHED, name)
        )
    except OSError as error:
        raise BadInput(
            f"{name} could not be downloaded from huggingface.co/{PUBLISHED}. Check the network, "
            "or give --model a folder with model.safetensors and tokenizer.json.\n"
            f"The reason: {str(error).strip().splitlines()[0]}"
        ) from error


def find(folder: "Path | None", name: str) -> Path:
    file = folder / name if folder else download(name)
    if not file.is_file():
        raise BadInput(f"{file} does not exist")
    return file


def damaged(file: Path, error: Exception) -> BadInput:
    return BadInput(f"{file} is damaged or incomplete ({error}). Delete it, and download it again")


def read_tokenizer(folder: "Path | None") -> Tokenizer:
    file = find(folder, "tokenizer.json")
    try:
        return Tokenizer.from_str(file.read_text("utf-8-sig"))
    except Exception as error:  # the library raises nothing narrower
        raise damaged(file, error) from error


class Weights:
    def __init__(self, folder: "Path | None") -> None:
        self.path = find(folder, "model.safetensors")
        try:
            self.file = safetensors.safe_open(self.path, "numpy")  # type: ignore[no-untyped-call]
        except safetensors.SafetensorError as error:
            raise damaged(self.path, error) from error
        keys: list[str] = self.file.keys()  # type: ignore[no-untyped-call]
        self.keys = {key.removeprefix("transformer."): key for key in keys}
        self.layer_count = sum(name.endswith(".ln_1.weight") for name in self.keys)
        self.vocabulary, self.width = self.matrix_shape("wte.weight")
        self.context, _ = self.matrix_shape("wpe.weight")
        self.check_contract()

    def is_not_gpt2(self, reason: str) -> BadInput:
        return BadInput(f"{self.path} is not a model that gpt2_step can run: {reason}")

    def shape(self, name: str) -> tuple[int, ...]:
        if name not in self.keys:
            raise self.is_not_gpt2(f"it has no tensor called {name}")
        return tuple(self.file.get_slice(self.keys[name]).get_shape())  # type: ignore[no-untyped-call]

    def matrix_shape(self, name: str) -> tuple[int, ...]:
        if len(self.shape(name)) != 2:
            raise self.is_not_gpt2(f"{name} is not a matrix")
        return self.shape(name)

    def check_contract(self) -> None:
        for name, value, allowed in [
            ("number of layers", self.layer_count, range(49)),
            ("width", self.width, range(HEAD_WIDTH, 2049, HEAD_WIDTH)),
            ("vocabulary", self.vocabulary, range(1, 2**17 + 1)),
            ("context", self.context, range(1, 2**13 + 1)),
        ]:
            if value not in allowed:
                raise self.is_not_gpt2(f"the contract does not allow its {name} of {value}")
        # The tensors do not show these.
        file = self.path.with_name("config.json")
        try:
            config = dict(json.loads(file.read_bytes())) if file.exists() else {}
        except (ValueError, TypeError) as error:
            raise damaged(file, error) from error
        for key, needed in {
            "n_head": self.width // HEAD_WIDTH,
            "activation_function": "gelu_new",
            "layer_norm_epsilon": 1e-5,
            "scale_attn_weights": True,
            "scale_attn_by_inverse_layer_idx": False,
            "tie_word_embeddings": True,
        }.items():
            if config.get(key, needed) != needed:
                raise self.is_not_gpt2(f"{key} is {config[key]} in config.json, and not {needed}")

    def halves(self, name: str, *shape: int) -> NDArray[np.float16]:
        if self.shape(name) != shape:
            raise self.is_not_gpt2(f"{name} has the shape {self.shape(name)}, and not {shape}")
        try:
            tensor = self.file.get_tensor(self.keys[name])  # type: ignore[no-untyped-call]
        except TypeError as error:
            raise self.is_not_gpt2(f"{name} must hold floats or halves ({error})") from error
        if not (np.abs(tensor) <= np.finfo(np.float16).max).all():
            raise self.is_not_gpt2(f"{name} has a value that does not fit in a half")
        return np.asarray(tensor, np.float16)

    def weights_in_order(self) -> Iterator[NDArray[np.float16]]:
        width = self.width

        def norm(name: str) -> list[NDArray[np.float16]]:
            return [self.halves(f"{name}.{part}", width) for part in ("weight", "bias")]

        def linear(name: str, outputs: int, inputs: int) -> list[NDArray[np.float16]]:
            stored = self.halves(f"{name}.weight", inputs, outputs)
            return [stored.T, self.halves(f"{name}.bias", outputs)]

        yield self.halves("wte.weight", self.vocabulary, width)
        yield self.halves("wpe.weight", self.context, width)
        for i in range(self.layer_count):
            yield from norm(f"h.{i}.ln_1")
            yield from linear(f"h.{i}.attn.c_attn", 3 * width, width)
            yield from linear(f"h.{i}.attn.c_proj", width, width)
            yield from norm(f"h.{i}.ln_2")
            yield from linear(f"h.{i}.mlp.c_fc", 4 * width, width)
            yield from linear(f"h.{i}.mlp.c_proj", width, 4 * width)
        yield from norm("ln_f")
