"""The checker's report file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

Finding = dict[str, Any]


def read_findings(report: Path) -> list[Finding]:
    """What programs have appended to the file that ANYWARP_CHECK_REPORT named."""
    lines = report.read_bytes().splitlines() if report.exists() else []
    written = (json.loads(line.decode(errors="replace")) for line in lines)
    return list({finding.pop("id"): finding for finding in written}.values())


def describe(finding: Finding) -> str:
    place = f"{finding['file']}:{finding['line']}: " if finding["file"] else ""
    return f"{place}{finding['message']}"
