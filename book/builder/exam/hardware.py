"""The lessons' rules for counting. The simulator checks the answers that come from them."""

from collections import Counter
from collections.abc import Iterable

LANES = range(32)


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def sectors(addresses: Iterable[int]) -> int:
    return len({address // 32 for address in addresses})


def passes(words: Iterable[int], banks: int = 32) -> int:
    """Lanes that want the same word share a pass."""
    return max(Counter(word % banks for word in set(words)).values())
