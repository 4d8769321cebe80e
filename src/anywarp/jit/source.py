"""Answers the requests of NVRTC and hipRTC."""

from __future__ import annotations

import os
from pathlib import Path

from anywarp.errors import AnywarpError
from anywarp.frontend.options import Language
from anywarp.frontend.rtc import BadOptionError, Outcome, Request, compile_text
from anywarp.jit.record import Field, Record, encode


def _read(record: Record) -> Request:
    def texts(name: str) -> list[str]:
        return [os.fsdecode(value) for value in record.values(name)]

    return Request(
        texts("text")[0],
        texts("name")[0],
        Language(record.text("language")),
        Path(texts("folder")[0]),
        dict(zip(texts("header_name"), texts("header"), strict=True)),
        texts("option"),
        texts("expression"),
    )


def answer(record: Record) -> list[Field]:
    facts: list[Field] = []
    try:
        outcome = compile_text(_read(record))
    except AnywarpError as error:
        outcome = Outcome(f"anywarp: error: {error}\n")
        facts.append(("bad_option", isinstance(error, BadOptionError)))
    facts.append(("log", outcome.log))
    for expression, name in outcome.lowered_names.items():
        facts.append(("lowered", encode([("expression", expression), ("name", name)])))
    return [
        ("facts", encode(facts)),
        ("code", outcome.bundle.encode() if outcome.bundle else b""),
        ("transient", outcome.read_users_files or not outcome.bundle),
    ]
