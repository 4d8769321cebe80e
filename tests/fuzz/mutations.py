"""Random edits of bytes, most of which keep to the edges of tokens."""

import re

_TOKEN = re.compile(rb"\w+|\s+|.", re.S)
_ODDITIES = (
    *b"0 -1 7 64 65536 4294967296 99999999999999999999 1e999 0x 08 . - * % $ @ ! # \\ \" '".split(),
    *b'( ) [ ] { } < > , ; : = /* */ // R"( <<< >>> ##'.split(),
    *(b"", b" ", b"\n", b"\r", b"\0", b"\\\n", b"\xff", "²".encode(), "\u2028".encode()),
    b"9" * 5000,
)
_LONGEST = 1 << 17


def _edit(random, tokens, others):
    at = random.randrange(len(tokens))
    end = at + random.choice((1, 1, 1, 2, 3, 8))
    match random.randrange(16):
        case 0 | 1:
            del tokens[at:end]
        case 2 | 3 | 4:
            tokens[at] = random.choice(_ODDITIES)
        case 5:
            tokens.insert(at, random.choice(_ODDITIES))
        case 6 | 7:
            start = random.randrange(len(others))
            tokens[at:end] = others[start : start + random.choice((1, 2, 5, 20))]
        case 8 | 9 | 10 | 11 | 12:  # A word for a word often leaves the text well formed.
            words = [index for index, token in enumerate(tokens) if token[:1].isalnum()] or [at]
            rivals = [token for token in others + tokens if token[:1].isalnum()]
            tokens[random.choice(words)] = random.choice(
                random.choice((rivals or [b""], _ODDITIES[:8]))
            )
        case 13:  # Deep nesting and long runs.
            tokens[at:end] *= random.choice((2, 2, 3, 30, 3000))
        case 14:
            del tokens[at:]
        case 15:
            flipped = bytearray(tokens[at] or b"?")
            flipped[random.randrange(len(flipped))] ^= 1 << random.randrange(8)
            tokens[at] = bytes(flipped)


def mutated(random, samples):
    tokens, others = (_TOKEN.findall(random.choice(samples)) for _ in range(2))
    for _ in range(random.choice((1, 1, 1, 2, 3, 6))):
        if 0 < len(tokens) < _LONGEST:
            _edit(random, tokens, others)
    return b"".join(tokens)[:_LONGEST]
