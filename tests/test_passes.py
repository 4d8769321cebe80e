"""Runs each file in passes/ through `anywarp emit --pass`. Its comments say what to expect:

; PASS: name      a pass to run, with its options
; HAS: text       the output has this, after the text of the HAS before it
; LACKS: text     the output has this nowhere
; ERROR: text     the pass fails, and says this

In a text, %_ stands for any local name, and %A to %Z for one that is the same wherever it recurs.
"""

import re

import pytest

from support import TESTS, anywarp, succeeded

FILES = sorted(TESTS.glob("passes/*.ll"))


def directives(path, kind):
    return re.findall(rf"^\s*; {kind}: (.*)", path.read_text(), re.M)


def pattern(text, names):
    def expand(part):
        if not re.fullmatch("%[_A-Z]", part):
            return re.escape(part)
        if part[1] in names:
            return re.escape(names[part[1]]) + r"\b"
        return r"%[\w.]+" if part == "%_" else rf"(?P<{part[1]}>%[\w.]+)"

    return re.compile("".join(map(expand, re.split(r"(%[_A-Z]\b)", text))))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_pass_does_what_its_file_says(path):
    result = anywarp("emit", *(f"--pass={name}" for name in directives(path, "PASS")), path)
    if errors := directives(path, "ERROR"):
        assert result.returncode == 1 and all(text in result.stderr for text in errors)
        return
    output, position, names = re.sub(" +", " ", succeeded(result)), 0, {}
    assert directives(path, "HAS")
    for text in directives(path, "HAS"):
        found = pattern(text, names).search(output, position)
        assert found, f"no '{text}' in:\n{output[position:]}"
        position, names = found.end(), names | found.groupdict()
    for text in directives(path, "LACKS"):
        assert not pattern(text, names).search(output), f"'{text}' is in:\n{output}"
