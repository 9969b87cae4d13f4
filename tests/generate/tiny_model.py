"""A small GPT-2 with seeded weights, saved as the published one is, and its greedy text."""

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

WIDTH, LAYERS, CONTEXT = 128, 2, 24


def make_tokenizer():
    """One token for each byte."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: i for i, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<|endoftext|>"])
    return tokenizer


def make_weights():
    random = np.random.default_rng(1)
    shapes = {"wte.weight": (257, WIDTH), "wpe.weight": (CONTEXT, WIDTH)}
    modules = {"ln_f": (WIDTH,)}
    for i in range(LAYERS):
        modules |= {
            f"h.{i}.ln_1": (WIDTH,),
            f"h.{i}.attn.c_attn": (WIDTH, 3 * WIDTH),
            f"h.{i}.attn.c_proj": (WIDTH, WIDTH),
            f"h.{i}.ln_2": (WIDTH,),
            f"h.{i}.mlp.c_fc": (WIDTH, 4 * WIDTH),
            f"h.{i}.mlp.c_proj": (4 * WIDTH, WIDTH),
        }
    for name, shape in modules.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    weights = {
        name: random.normal(size=shape) * (0.15 if len(shape) == 2 else 0.7)
        for name, shape in shapes.items()
    }
    weights["wte.weight"][94:] /= 10  # so that the text is of ASCII's letters and signs
    return {name: each.astype(np.float16).astype(np.float32) for name, each in weights.items()}


def save(folder, weights):
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    make_tokenizer().save(str(folder / "tokenizer.json"))
    return folder


def last_logits(weights, tokens):
    """Of the whole text at once, with no cache."""

    def norm(x, name):
        n = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return n * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def linear(x, name):
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    count = len(tokens)
    x = weights["wte.weight"][tokens].astype(float) + weights["wpe.weight"][:count]
    for i in range(LAYERS):
        qkv = linear(norm(x, f"h.{i}.ln_1"), f"h.{i}.attn.c_attn")
        q, k, v = qkv.reshape(count, 3, -1, 64).transpose(1, 2, 0, 3)
        powers = np.tril(np.exp(q @ k.transpose(0, 2, 1) / 8))
        attended = (powers / powers.sum(-1, keepdims=True)) @ v
        x = x + linear(attended.transpose(1, 0, 2).reshape(count, -1), f"h.{i}.attn.c_proj")
        u = linear(norm(x, f"h.{i}.ln_2"), f"h.{i}.mlp.c_fc")
        gelu = u / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (u + 0.044715 * u**3)))
        x = x + linear(gelu, f"h.{i}.mlp.c_proj")
    return weights["wte.weight"] @ norm(x[-1], "ln_f")


def greedy_text(weights, prompt, count):
    tokenizer = make_tokenizer()
    tokens = tokenizer.encode(prompt or "<|endoftext|>").ids
    for _ in range(count):
        tokens.append(int(last_logits(weights, tokens).argmax()))
    return tokenizer.decode(tokens)
