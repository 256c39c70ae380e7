"""The core's random stream: eight xoshiro256++ generators, seeded by SplitMix64."""

import numpy as np

MASK = 2**64 - 1


def split_mix(counter):
    while True:
        counter = z = (counter + 0x9E3779B97F4A7C15) & MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
        yield z ^ (z >> 31)


def rotate(x, by):
    return (x << by) | (x >> (64 - by))


class Stream:
    def __init__(self, seed, stream=0):
        words = split_mix(next(split_mix(next(split_mix(seed)) ^ stream)))
        self.state = np.array([next(words) for _ in range(32)], np.uint64).reshape(4, 8)
        self.buffer = []

    def block(self):
        a, b, c, d = self.state
        self.state = np.array([a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17), rotate(d ^ b, 45)])
        return rotate(a + d, 23) + a

    def words(self, count):
        return np.concatenate([self.block() for _ in range(0, count, 8)])[:count]

    def vector(self, dim):
        return (self.words(dim) >> 12) / 2**52

    def vector_pair(self, dim):
        words = self.words(dim)
        return (words >> 32) / 2**32, (words & 0xFFFFFFFF) / 2**32

    def coarse_vectors(self, dim):
        """Six vectors, from ten bits each."""
        shifts = np.arange(2, 62, 10, dtype=np.uint64)[:, None]
        return ((self.words(dim) >> shifts & 1023) + 0.5) / 1024

    def thrifty_vector(self, dim):
        """Each block of words serves two blocks of coordinates."""
        blocks = [self.block() for _ in range(0, dim, 16)]
        return np.ravel([[(b >> 12) / 2**52, (b & 0xFFFFFFFF) / 2**32] for b in blocks])[:dim]

    def word(self):
        self.buffer = self.buffer or self.words(64).tolist()
        return self.buffer.pop(0)

    def uniform(self):
        return (self.word() >> 11) / 2**53

    def below(self, count):
        return (self.word() * count) >> 64
