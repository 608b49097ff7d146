"""Every random number is a function of (seed, stream, step), so that a replay draws the same ones."""

import zlib
from typing import cast

import numpy as np

LARGEST_SEED = 2**32 - 1


def generator(seed: int, stream: str, step: int = 0) -> np.random.Generator:
    """Making one costs about 17 µs, so draw for a whole epoch at a time."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(stream.encode()), step)))


def restarts(rng: np.random.Generator, count: int) -> list[np.random.Generator]:
    """For trying several starts. The first is the one that the run itself had."""
    seed = cast(int, cast(np.random.SeedSequence, rng.bit_generator.seed_seq).entropy)
    others = generator(seed, "restarts").integers(2**32, size=count - 1).tolist()
    return [generator(each, "start") for each in (seed, *others)]
