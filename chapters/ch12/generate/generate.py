"""Continues a prompt with GPT-2. `./workbook generate` starts this, after it has built steps.cu."""

import argparse
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from model_files import BadInput, Weights, read_tokenizer
from numpy.typing import NDArray
from tokenizers.decoders import DecodeStream  # type: ignore[import-untyped]

GRADE = "Run ./workbook grade gpt2_step to find out why."


class StepFailed(Exception):
    """Its text tells the user what went wrong in their gpt2_step."""


class Steps:
    """The program that is built from steps.cu, with the weights loaded."""

    def __init__(self, program: Path, weights: Weights) -> None:
        arrays = list(weights.weights_in_order())
        sizes = [weights.layer_count, weights.width, weights.vocabulary, weights.context]
        self.reply_bytes = 4 * weights.vocabulary
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.send(np.array(sizes, np.int32).tobytes())
        for array in arrays:
            self.send(array.tobytes())

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # then there is no reply, which is reported
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def logits_after(self, token: int) -> NDArray[np.float32]:
        assert self.process.stdout
        self.send(np.int32(token).tobytes())
        reply = self.process.stdout.read(self.reply_bytes)
        if len(reply) < self.reply_bytes:
            raise StepFailed(f"gpt2_step has stopped. {GRADE}")
        logits = np.frombuffer(reply, np.float32)
        if not np.isfinite(logits).all():
            raise StepFailed(f"some logits are not written, or are not finite. {GRADE}")
        return logits


def choose(logits: NDArray[np.float32], temperature: float, random: np.random.Generator) -> int:
    # The largest of these is drawn with the probabilities of softmax(logits / temperature).
    return int(np.argmax(logits + temperature * random.gumbel(size=len(logits))))


def generate(options: argparse.Namespace) -> None:
    try:
        options.prompt.encode()
    except UnicodeError as error:
        raise BadInput("the prompt is not valid text in this terminal's encoding") from error
    tokenizer = read_tokenizer(options.model)
    weights = Weights(options.model)
    if tokenizer.get_vocab_size() > weights.vocabulary:
        raise BadInput("tokenizer.json has more tokens than model.safetensors has embeddings")
    end_of_text = tokenizer.token_to_id("<|endoftext|>")
    prompt = tokenizer.encode(options.prompt).ids or [end_of_text]  # which also begins a text
    if prompt == [None]:
        raise BadInput("this model needs a prompt that is not empty")
    if len(prompt) > weights.context:
        raise BadInput(
            f"the prompt is too long: it has {len(prompt)} tokens, "
            f"and this model takes at most {weights.context}"
        )
    wanted = min(options.tokens, weights.context + 1 - len(prompt))

    steps = Steps(options.program, weights)
    random = np.random.default_rng(options.seed)
    text = DecodeStream(skip_special_tokens=True)
    times = []
    made = 0
    try:
        for position in range(len(prompt) + wanted):
            if position < len(prompt):
                token = prompt[position]
            elif token == end_of_text:
                break
            else:
                made += 1
            print(text.step(tokenizer, token) or "", end="", flush=True)
            if made == wanted:
                break
            start = time.perf_counter()
            logits = steps.logits_after(token)
            times.append(time.perf_counter() - start)
            token = choose(logits, options.temperature, random)
    finally:
        print(flush=True)
        steps.process.communicate()

    # The first step also waits for the weights to be loaded.
    speed = 1 / np.mean(times[1:] or times)
    summary = f"{made} tokens on {options.on}, at {speed:,.{2 if speed < 100 else 0}f} tokens/s."
    if made == wanted < options.tokens:
        summary += f" The model's context of {weights.context} tokens is full."
    if options.temperature > 0:
        summary += f" To get this text again, add --seed {options.seed}"
    print(summary, file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--prompt", required=True)
    parser.add_argument("--on", required=True, help="the name of the device")
    parser.add_argument("--tokens", type=int, required=True)
    parser.add_argument("--temperature", type=float, required=True)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--model", type=Path)
    try:
        generate(parser.parse_args())
    except (BadInput, StepFailed, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 1 if isinstance(error, StepFailed) else 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main())
