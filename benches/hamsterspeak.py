"""The workloads of hamsterspeak.rs, for CPython. Prints the result of one, and the seconds that it took."""

import sys
import time


def for_loop() -> int:
    total = 0
    for i in range(1, 2_000_001):
        total ^= i
    return total


def while_loop() -> int:
    left, total = 2_000_000, 0
    while left:
        left -= 1
        total += 3
    return total


def arithmetic() -> int:
    total = 0
    for i in range(1, 1001):
        for j in range(1, 1001):
            total = (total + (i * j + 7) // 3 - j % 5 + 4) % 65_521
    return total


def branches() -> int:
    longest = 0
    for start in range(1, 10_001):
        value, steps = start, 0
        while value != 1:
            if value & 1:
                value = value * 3 + 1
            else:
                value = value // 2
            steps += 1
        if steps > longest:
            longest = steps
    return longest


counter = 0


def global_variables() -> int:
    global counter
    for i in range(1, 1_000_001):
        counter += i & 3
    return counter


def mix(a: int, b: int, c: int) -> int:
    return (a + b) & c


def calls() -> int:
    total = 0
    for i in range(1, 1_000_001):
        total = mix(total, i, 65_535)
    return total


def fibonacci(n: int) -> int:
    if n <= 1:
        return 1
    return fibonacci(n - 1) + fibonacci(n - 2)


def recursion() -> int:
    return fibonacci(28)


if __name__ == "__main__":
    start = time.perf_counter()
    result = globals()[sys.argv[1]]()
    print(result, time.perf_counter() - start)
