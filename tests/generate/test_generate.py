"""./workbook generate, as a student runs it."""

import os
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

import tiny_model

ROOT = Path(__file__).resolve().parents[2]
WORKBOOK = Path(os.environ["WORKBOOK_BUILD"], "workbook")
SOLUTION = ROOT / "solutions/ch12/gpt2_step.cu"


def generate(*arguments, answers=ROOT / "solutions", **environment):
    command = [WORKBOOK, "generate", "--from", answers, *arguments]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False
    )


class TinyModel(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.weights = tiny_model.make_weights()
        self.model = tiny_model.save(self.scratch / "a model", self.weights)

    def generate(self, *arguments, **options):
        return generate("--model", self.model, *arguments, **options)

    def assert_refused(self, result, message, status=2):
        self.assertIn(message, result.stderr)
        self.assertNotIn("Traceback", result.stderr)
        self.assertEqual(result.returncode, status)

    def answer(self, text):
        file = self.scratch / "mine/ch12/gpt2_step.cu"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        return file.parents[1]

    def test_the_text_is_the_models_likeliest(self):
        for prompt in ["Hi", "", "-é $(ls)"]:
            result = self.generate("--tokens", "9", "--", prompt)
            self.assertEqual(result.stdout, tiny_model.greedy_text(self.weights, prompt, 9) + "\n")
            self.assertRegex(result.stderr, r"^9 tokens on the .*, at [\d,.]+ tokens/s")
            self.assertEqual(result.returncode, 0)

    def test_a_seed_repeats_the_draws(self):
        first, again, other = (
            self.generate("Hi", "--temperature", "2", "--seed", seed).stdout for seed in "112"
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_the_context_limits_the_text(self):
        result = self.generate("x" * 22)
        self.assertEqual(result.stdout, tiny_model.greedy_text(self.weights, "x" * 22, 3) + "\n")
        self.assertIn("context of 24 tokens is full", result.stderr)
        self.assert_refused(self.generate("x" * 25), "too long: it has 25 tokens")

    def test_a_bad_file_is_named(self):
        (self.model / "config.json").write_text('{"n_head": 4}')
        self.assert_refused(self.generate("Hi"), "n_head is 4 in config.json, and not 2")
        for name in ["model.safetensors", "tokenizer.json"]:
            file = self.model / name
            file.write_bytes(file.read_bytes()[:-100])
            self.assert_refused(self.generate("Hi"), f"{file} is damaged")
        file.unlink()
        self.assert_refused(self.generate("Hi"), f"{file} does not exist")
        del self.weights["h.1.mlp.c_fc.bias"]
        self.model = tiny_model.save(self.scratch / "another", self.weights)
        self.assert_refused(self.generate("Hi"), "no tensor called h.1.mlp.c_fc.bias")

    def test_no_network_is_explained(self):
        with socket.socket() as refusing:
            refusing.bind(("127.0.0.1", 0))
            hub = f"http://127.0.0.1:{refusing.getsockname()[1]}"
            result = generate("Hi", HF_ENDPOINT=hub, HF_HUB_CACHE=str(self.scratch), NO_PROXY="*")
        self.assert_refused(result, "could not be downloaded")

    def test_an_unfinished_answer_is_explained(self):
        skeleton = (ROOT / "chapters/ch12/skeleton/gpt2_step.cu").read_text("utf-8")
        self.assert_refused(self.generate("Hi", answers=self.answer(skeleton)), "not started")
        talks = "#include <cstdio>\n" + skeleton.replace("CUDA_CHECK(", 'puts("mine"); CUDA_CHECK(')
        result = self.generate("Hi", answers=self.answer(talks))
        self.assert_refused(result, "logits are not written", status=1)
        self.assertIn("mine", result.stderr)

    def test_an_answer_may_include_an_earlier_one(self):
        answers = self.answer('#include "exercises/ch11/earlier.cu"\n')
        (answers / "ch11").mkdir()
        shutil.copy(SOLUTION, answers / "ch11/earlier.cu")
        result = self.generate("Hi", "--tokens", "2", answers=answers)
        self.assertEqual(result.stdout, tiny_model.greedy_text(self.weights, "Hi", 2) + "\n")


class Published(unittest.TestCase):
    def test_gpt2_knows_the_days_of_the_week(self):
        result = generate("Monday, Tuesday,", "--tokens", "3")
        self.assertEqual(result.stdout, "Monday, Tuesday, Wednesday, Thursday\n", result.stderr)
