"""nvcc accepts forms that Clang has no flag to allow. When Clang reports one, we respell it in a
private copy of the file, on the same line, and compile again. The user's files never change."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from anywarp import installation
from anywarp.frontend.dialect.diagnostics import Diagnostic, Edit, Text, read_diagnostics
from anywarp.frontend.dialect.repairs import ADVICE, REPAIRS

_NVCC_MACRO = re.compile(r"\b__(NVCC|CUDACC_VER_(MAJOR|MINOR|BUILD))__\b")
_NOT_THE_PROJECTS = re.compile(r"^/usr/(include|lib)/|/(cccl|cub|thrust|cuda/std|nv|ziglang)/")


def _prefix_nvcc_macros(text: Text) -> Iterator[Edit]:
    if re.search("__NVCC__|__CUDACC_VER", text.code) and "__clang__" not in text.code:
        for found in _NVCC_MACRO.finditer(text.bare):
            yield Edit(text, found.start(), found.start(), "ANYWARP")


class Respelling:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._texts: dict[Path, Text] = {}
        self._copies: dict[Path, Path] = {}

    def _text_of(self, name: str) -> Text | None:
        path = Path(name).absolute()
        if path not in self._texts and path.is_file():
            is_ours = path.is_relative_to(installation.INCLUDE)
            self._texts[path] = Text(path, path.read_bytes().decode("latin-1"), not is_ours)
        return self._texts.get(path)

    def _edits_for(self, diagnostic: Diagnostic) -> Iterator[Edit]:
        for pattern, repair in REPAIRS:
            if re.search(pattern, diagnostic.message):
                yield from (edit for edit in repair(diagnostic) if edit.text.is_users)

    def repair(self, report: str) -> bool:
        """Whether anything that the report complains of could be respelled."""
        diagnostics = read_diagnostics(report, self._text_of)
        return self._apply(edit for each in diagnostics for edit in self._edits_for(each))

    def answer_as_nvcc(self, files: Iterable[Path]) -> bool:
        """__NVCC__ stays undefined, since libraries that see it use built-ins that Clang lacks. But
        a file that has never heard of Clang tests it to ask whether this is CUDA at all."""
        return self.rewrite(files, _prefix_nvcc_macros)

    def rewrite(self, files: Iterable[Path], edits_in: Callable[[Text], Iterable[Edit]]) -> bool:
        """Whether any of the project's own files changed."""
        names = (
            name
            for name in (str(each.absolute()) for each in files)
            if not (_NOT_THE_PROJECTS.search(name) or name.startswith(f"{installation.INCLUDE}/"))
        )
        texts = (text for text in map(self._text_of, names) if text and text.is_users)
        return self._apply(edit for text in texts for edit in edits_in(text))

    def _apply(self, given: Iterable[Edit]) -> bool:
        edits = dict.fromkeys(given)
        for text in {edit.text for edit in edits}:
            code = text.with_edits([edit for edit in edits if edit.text is text])
            copy = self._copies.setdefault(
                text.path, self._folder / f"respelled{len(self._copies)}"
            )
            copy.write_bytes(code.encode("latin-1"))
            self._texts[text.path] = Text(text.path, code, True)
        return bool(edits)

    def flags(self) -> list[str]:
        """Makes Clang read each copy under the name of its original."""
        files = [
            {"type": "file", "name": str(original), "external-contents": str(copy)}
            for original, copy in self._copies.items()
        ]
        overlay = self._folder / "overlay.json"
        layout = {"version": 0, "use-external-names": False, "roots": files}
        overlay.write_text(json.dumps(layout, ensure_ascii=False), errors="surrogateescape")
        return ["-ivfsoverlay", str(overlay), "-ferror-limit=100"]


def advice_on(report: str) -> list[str]:
    """What to write instead of the forms in a report that we cannot respell."""
    return [advice for pattern, advice in ADVICE if re.search(f"error: .*(?:{pattern})", report)]
