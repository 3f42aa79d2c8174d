"""Prints a random input, as a contestant's own generator would: PROBLEM CASES."""

import random
import sys


def letters(alphabet: str, length: int) -> str:
    return "".join(random.choices(alphabet, k=length))


def boggle() -> list[str]:
    words = [letters("ABC", random.randint(1, 10)) for _ in range(random.randint(1, 10))]
    return [*(letters("ABC", 5) for _ in range(5)), str(len(words)), *words]


def picnic() -> list[str]:
    n = 2 * random.randint(1, 5)
    pairs = [f"{a} {b}" for b in range(n) for a in range(b) if random.random() < 0.5]
    return [f"{n} {len(pairs)}", " ".join(pairs)]


def boardcover() -> list[str]:
    h, w = random.randint(1, 7), random.randint(1, 7)
    return [f"{h} {w}", *(letters("#..", w) for _ in range(h))]


def guess() -> list[str]:
    n = random.randint(1, 10)
    a = [random.randint(-10, 10) for _ in range(n)]
    sums = [sum(a[i : j + 1]) for i in range(n) for j in range(i, n)]
    return [str(n), "".join("+" if s > 0 else "-" if s < 0 else "0" for s in sums)]


problem, cases = sys.argv[1], int(sys.argv[2])
case = {make.__name__: make for make in (boggle, picnic, boardcover, guess)}[problem]
if case is not guess:
    print(cases)
for _ in range(cases):
    print("\n".join(case()))
