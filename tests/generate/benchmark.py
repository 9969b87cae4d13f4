"""Compares ./workbook generate with Hugging Face's transformers, and times it on the simulator.

Run it with a Python that has torch and transformers.
"""

import re
import resource
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROMPTS = ["Monday, Tuesday, Wednesday,", "The best way to learn CUDA is", "def fibonacci(n):"]
TOKENS = 20
MOST_SECONDS, MOST_BYTES = 3, 4 << 30


def ours(prompt):
    command = [ROOT / "workbook", "generate", prompt, f"--tokens={TOKENS}", "--simulator"]
    command += ["--from", ROOT / "solutions"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return result.stdout[:-1], 1 / float(re.search(r"([\d.]+) tokens/s", result.stderr)[1])


def theirs(prompts):
    # Imported late, since a child process is charged with its parent's memory until it starts.
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("openai-community/gpt2")
    model = AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
    for prompt in prompts:
        inputs = tokenizer(prompt, return_tensors="pt")
        tokens = model.generate(**inputs, do_sample=False, max_new_tokens=TOKENS)[0]
        yield tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)


def main():
    results = [ours(prompt) for prompt in PROMPTS]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss << 10
    print(f"The largest process used {peak / 2**30:.2f} GB.")
    is_met = peak <= MOST_BYTES
    for (text, seconds), expected in zip(results, theirs(PROMPTS)):
        verdict = "the same" if text == expected else f"DIFFERENT from {expected!r}"
        print(f"{seconds:.2f} s a token; {verdict}: {text!r}")
        is_met = is_met and text == expected and seconds <= MOST_SECONDS
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
