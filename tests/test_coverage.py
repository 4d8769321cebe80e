"""The coverage page is true: it is current, the library agrees, and a test calls each function."""

import ctypes
import re
import sys

import feature_table
from anywarp import installation
from anywarp.catalog import Status, entries, hip_reference
from anywarp.catalog.coverage import page, status_by_name
from support import ROOT, TESTS, execute, succeeded

CALLED = {
    name
    for pattern in ("runtime/**/*", "conformance/*/*")
    for path in TESTS.glob(pattern)
    if path.suffix in (".cu", ".hip")
    for name in re.findall(r"\b(\w+)\(", path.read_text())
}
STATUS = status_by_name()


def test_the_page_is_current():
    assert (ROOT / "docs" / "coverage.md").read_text() == page()


def test_the_feature_table_has_every_row_and_no_unexplained_failure():
    columns = feature_table.read_columns()
    assert feature_table.PAGE.read_text() == feature_table.page(columns)
    assert {cell for each in columns.values() for cell in each.values()}.isdisjoint(("", "fails"))


def test_the_library_exports_every_name():
    library = ctypes.CDLL(str(installation.RUNTIME))
    assert [name for name in STATUS if not hasattr(library, name)] == []


def test_a_test_calls_each_function():
    present = (entry for entry in entries() if entry.status is not Status.ABSENT)
    assert [e.exported_names for e in present if CALLED.isdisjoint(e.exported_names)] == []


def test_nearly_all_of_the_hip_reference_works_under_its_own_name():
    present = [name for name in hip_reference() if STATUS[name] is not Status.ABSENT]
    assert [name for name in present if name not in CALLED] == []
    assert sum(STATUS[name] is Status.WORKS for name in present) >= 275


def test_an_absent_function_fails_and_says_so():
    absent = [name for e in entries() if e.status is Status.ABSENT for name in e.exported_names]
    script = (
        "import ctypes, sys; library = ctypes.CDLL(sys.argv[1]); "
        "print(*{getattr(library, name)() for name in sys.argv[2:]})"
    )
    result = execute([sys.executable, "-c", script, installation.RUNTIME, *absent])
    assert succeeded(result) == "801\n"
    assert result.stderr.splitlines() == [f"anywarp: error: {n} is not supported" for n in absent]
