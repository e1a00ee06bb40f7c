"""Requests for the gf2m core, and the answers that gf2x gives to them."""

import random

from litegf.gateware.fabric.port import name_registers
from litegf.gateware.gf2m import operations as ops
from litegf.host import gf2x

WORD = (1 << 32) - 1


def reduce(field, value):
    """By gf2x: x^m is the rest of the modulus."""
    m = field.degree
    while high := value >> m:
        value ^= gf2x.multiply(high, field.modulus)
    return value


def multiply(field, a, b):
    return reduce(field, gf2x.multiply(a, b))


def inverse(field, a):
    """By Euclid's algorithm; 0 for 0."""
    u, v, g, h = a, field.modulus, int(a != 0), 0
    while u > 1:
        if u.bit_length() < v.bit_length():
            u, v, g, h = v, u, h, g
        shift = u.bit_length() - v.bit_length()
        u, g = u ^ v << shift, g ^ h << shift
    return reduce(field, g)


def load(loads, value, bits):
    count = max(2, -(-bits // 64))
    codes = [loads[0], *[loads[1]] * (count - 2), loads[2]]
    return [(op, value >> 64 * i & WORD, value >> 64 * i + 32 & WORD) for i, op in enumerate(codes)]


def element(rng, bits):
    ones = (1 << bits) - 1
    return rng.choice([rng.getrandbits(bits)] * 6 + [0, 1, ones, 1 << bits - 1])


class Program:
    """A list of requests, beside the response that each must get."""

    def __init__(self, core, seed=0):
        self.core = core
        self.rng = random.Random(seed)
        self.field = core.fields[0]
        self.values = [0] * ops.REGISTERS
        self.requests, self.responses = [], []

    def send(self, op, a=0, b=0, response=0):
        self.requests.append((op, a, b))
        self.responses.append(response)

    def check(self, bench, **options):
        assert bench.run(self.requests, **options) == self.responses
        assert not bench.errors()
        self.requests, self.responses = [], []

    def select(self, field):
        self.send(ops.SELECT, self.core.fields.index(field))
        if field != self.field:
            self.field, self.values = field, [0] * ops.REGISTERS

    def clear(self):
        self.send(ops.CLEAR)
        self.values = [0] * ops.REGISTERS

    def load(self, register, value):
        for request in load((ops.LOADS_A, ops.LOADS_B)[register], value, self.field.degree):
            self.send(*request)
        self.values[register] = value

    def reduce(self, value):
        for request in load(ops.LOADS_D, value, 2 * self.field.degree - 1):
            self.send(*request)
        self.values[ops.RESULT] = reduce(self.field, value)

    def ffmul(self, words=None):
        product = self.values[ops.RESULT] = multiply(self.field, *self.values[:2])
        for word in words or range(self.field.digits()):
            self.send(ops.FFMUL.code + word, WORD, WORD, product >> 32 * word & WORD)

    def read(self, s, words=None):
        for word in words or range(self.field.digits()):
            self.send(ops.READ, name_registers(s=s), word, self.values[s] >> 32 * word & WORD)

    def read_all(self):
        for register in range(ops.REGISTERS):
            self.read(register)

    def add(self, d, s, t):
        self.send(ops.ADD, name_registers(d, s, t), WORD)
        self.values[d] = self.values[s] ^ self.values[t]

    def multiply(self, d, s, t):
        self.send(ops.MULTIPLY, name_registers(d, s, t), WORD)
        self.values[d] = multiply(self.field, self.values[s], self.values[t])

    def square(self, d, s, count):
        self.send(ops.SQUARE, name_registers(d, s), count)
        value = self.values[s]
        for _ in range(count):
            value = multiply(self.field, value, value)
        self.values[d] = value

    def swap(self, s, t, condition):
        self.send(ops.SWAP, name_registers(0, s, t), condition)
        if condition & 1:
            self.values[s], self.values[t] = self.values[t], self.values[s]

    def set(self, register, value):
        self.load(0, value)
        self.square(register, 0, 0)

    def invert(self, d, s, t):
        self.send(ops.INVERT, name_registers(d, s, t), WORD)
        self.values[d] = inverse(self.field, self.values[s])
        self.square(t, s, 0)  # what it leaves there is not promised

    def half_trace(self, d, s):
        self.send(ops.HALF_TRACE, name_registers(d, s), WORD)
        self.values[d] = term = self.values[s]
        for _ in range(self.field.degree // 2):
            for _ in range(2):
                term = multiply(self.field, term, term)
            self.values[d] ^= term

    def fill(self):
        for register in reversed(range(ops.REGISTERS)):
            self.set(register, self.rng.getrandbits(self.field.degree))

    def improvise(self, length):
        """Random operations, on few registers at a time so that they depend on each other."""
        rng, m = self.rng, self.field.degree
        pool = [0, 1, 2, *rng.sample(range(3, ops.REGISTERS), 3)]
        for _ in range(length):
            d, s, t = rng.choices(pool, k=3)
            word = [rng.randrange(self.field.digits())]
            action, *arguments = rng.choice(
                [
                    (self.load, rng.randrange(2), element(rng, m)),
                    (self.reduce, element(rng, 2 * m - 1)),
                    (self.ffmul, word),
                    (self.read, s, word),
                    (self.add, d, s, t),
                    *[(self.multiply, d, s, t)] * 3,
                    (self.square, d, s, rng.randrange(4)),
                    (self.swap, s, t, rng.getrandbits(32)),
                    (self.select, self.field),
                ]
            )
            action(*arguments)
