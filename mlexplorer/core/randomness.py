"""Every random number is a function of (seed, stream, step), so that a replay draws the same ones."""

import zlib

import numpy as np

LARGEST_SEED = 2**32 - 1


def generator(seed: int, stream: str, step: int = 0) -> np.random.Generator:
    """Making one costs about 17 µs, so draw for a whole epoch at a time."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(stream.encode()), step)))
