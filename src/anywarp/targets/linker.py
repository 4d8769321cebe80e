"""Runs a linker on objects that are held in memory."""

from __future__ import annotations

import errno
import os
import subprocess
import tempfile
from pathlib import Path

from anywarp.errors import InternalError


def link_shared(linker: list[str], objects: list[bytes]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
        library = Path(folder, "kernel.so")
        command = [*linker, "-shared", "-o", str(library)]
        for number, code in enumerate(objects):
            command.append(f"{folder}/{number}.o")
            try:
                Path(command[-1]).write_bytes(code)
            except OSError as error:
                raise OSError(error.errno, error.strerror, folder) from None
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            for cause in (errno.ENOSPC, errno.EDQUOT):
                if (reason := os.strerror(cause)) in result.stderr:
                    raise OSError(cause, reason, folder)
            raise InternalError(f"the linker failed: {result.stderr.strip()}")
        return library.read_bytes()
