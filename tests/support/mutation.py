"""Seeded damage to text, for property tests of the files that people write."""

import random

_ODD = [
    *"\0\x1b\t\r\n\x85\u2028\xa0\ufeff“”İ٣😀\\\"'#.,:=+-[]{}()",
    "9" * 30,
    "9" * 5000,
    "1e999",
    "nan",
    '"\\ud800"',
]


def mutations(text, count, words=(), seed=0):
    """`count` copies of `text`, each with a few pieces cut, repeated, or replaced by odd text or `words`."""
    chance = random.Random(seed)
    pool = [*_ODD, *words, *text.split()]
    for _ in range(count):
        pieces = text.split(" ")
        for _ in range(chance.randint(1, 3)):
            at, new = chance.randrange(len(pieces)), chance.choice(pool)
            old = pieces[at]
            cut = chance.randint(0, len(old))
            pieces[at] = chance.choice(["", new, f"{old} {old}", old[:cut], old[:cut] + new + old[cut:]])
        yield " ".join(pieces)
