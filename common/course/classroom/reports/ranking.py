"""Ranks the pairs of answers to one exercise against the rest of the class.

A fingerprint has the weight 1 if no student outside the pair has it, and less the more students do.
A pair's score is the weight that the two answers share, divided by the weight of the lighter answer
plus SHORT_ANSWER. So a score near 1 needs a lot of unusual code, nearly all of which is shared.
Dividing by the lighter answer means that padding a copy with other code does not hide it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .fingerprints import Code

SHORT_ANSWER = 100  # fingerprints, which is about six lines
SAME_TEXT_BONUS = 25  # fingerprints; for a pair whose names and comments are the same too
LEAST_SHARED = 0.25
PARTNERS = 3  # for each answer, so that one large group cannot fill the list
FEWEST_PAIRS = 20  # the list for a larger class has one pair per five answers


@dataclass
class Pair:
    first: int  # indices into the answers, which are followed by the references
    second: int
    score: float
    shared: float  # the share of the smaller answer that is in the other
    is_same_text: bool


@dataclass
class Ranking:
    pairs: list[Pair]  # the highest score first
    typical_shared: float  # the median over all answers, each with its closest partner


def fingerprint_array(text: str, given: frozenset[int]) -> NDArray[np.int64]:
    """One more fingerprint stands for the whole answer, which may have no others of its own."""
    code = Code(text, given)
    return np.array([*code.hashes, hash(("whole", code.structure))], dtype=np.int64)


def weight(others: NDArray[np.int64], students: int) -> NDArray[np.float64]:
    return np.asarray(1 - np.log(np.maximum(others, 0) + 1) / np.log(students + 1))


def rank(answers: list[str], references: list[str], given: frozenset[int]) -> Ranking:
    texts = answers + references
    by_text = {text: fingerprint_array(text, given) for text in set(texts)}
    sizes = np.array([len(by_text[text]) for text in texts])
    # Entry k says that text owners[k] has the fingerprint whose number is numbers[k].
    owners = np.repeat(np.arange(len(texts)), sizes)
    distinct, numbers = np.unique(
        np.concatenate([by_text[text] for text in texts]), return_inverse=True
    )
    is_student = np.arange(len(texts)) < len(answers)
    students_with = np.bincount(numbers[is_student[owners]], minlength=len(distinct))
    weights = weight(students_with[numbers] - 1 - is_student[owners], len(answers))
    totals = np.bincount(owners, weights)
    wordings = np.array([hash("".join(text.split())) for text in texts])

    pairs: dict[tuple[int, int], Pair] = {}
    closest = []
    for index, own in enumerate(np.split(numbers, np.cumsum(sizes))[: len(answers)]):
        is_own = np.zeros(len(distinct), dtype=bool)
        is_own[own] = True
        common = np.flatnonzero(is_own[numbers])
        shared = np.bincount(owners[common], minlength=len(texts)) / np.minimum(sizes, len(own))
        is_same = wordings == wordings[index]
        bonus = SAME_TEXT_BONUS * weight(
            np.sum(is_same & is_student) - 1 - is_student, len(answers)
        )
        evidence = np.bincount(owners[common], weights[common], len(texts)) + is_same * bonus
        scores = evidence / (np.minimum(totals, totals[index]) + SHORT_ANSWER)
        shared[index] = scores[index] = 0
        closest.append(shared[: len(answers)].max())
        scores[shared < LEAST_SHARED] = 0
        for other in map(int, np.argsort(-scores, kind="stable")[:PARTNERS]):
            if scores[other] > 0:
                key = (min(index, other), max(index, other))
                pairs[key] = Pair(
                    *key, float(scores[other]), float(shared[other]), bool(is_same[other])
                )
    best = sorted(pairs.values(), key=lambda pair: (-pair.score, pair.second, pair.first))
    return Ranking(best[: max(FEWEST_PAIRS, len(answers) // 5)], float(np.median(closest)))
