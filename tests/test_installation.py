"""What users install: a wheel built from a git URL, in an environment of its own."""

import os
import shutil
import sys

import pytest

from support import ROOT, TESTS, execute, succeeded

BUILD_LIMIT = 1200
SOURCES = ("src", "native", "pyproject.toml", "CMakeLists.txt", "README.md", ".gitignore")


def commit_working_tree(clone):
    clone.mkdir()
    for each in (*(ROOT / name for name in SOURCES), *ROOT.glob("LICENSE*")):
        (shutil.copytree if each.is_dir() else shutil.copy)(each, clone / each.name)
    git = ["git", "-C", clone, "-c", "user.name=anywarp", "-c", "user.email=", "-c"]
    for words in (["init"], ["add", "."], ["commit", "--message=Copy the working tree"]):
        succeeded(execute([*git, "commit.gpgsign=false", *words]))


@pytest.mark.slow
def test_installs_from_git_and_runs_without_the_checkout(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("ANYWARP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    tools = tmp_path / "an environment" / "bin"
    succeeded(execute([sys.executable, "-m", "venv", tools.parent]))
    pip = [tools / "python", "-m", "pip"]
    if execute([*pip, "download", "--retries=0", "--no-deps", "scikit-build-core"]).returncode:
        pytest.skip("needs a package index")
    commit_working_tree(clone := tmp_path / "clone")
    succeeded(execute([*pip, "wheel", "--no-deps", f"git+{clone.as_uri()}"], timeout=BUILD_LIMIT))
    shutil.rmtree(clone)
    (wheel,) = tmp_path.glob("anywarp-*-py3-none-*.whl")
    succeeded(execute([*pip, "install", "--no-compile", wheel], timeout=BUILD_LIMIT))

    source = shutil.copy(TESTS / "packaging/shapes.cu", tmp_path)
    assert succeeded(execute([tools / "anywarp", "run", source])) == "ok\n"
    succeeded(execute([tools / "anywarp-nvcc", source, "-o", "shapes"]))
    assert succeeded(execute(["./shapes"], {"ANYWARP_CACHE_DIR": "cold"})) == "ok\n"
    succeeded(execute([tools / "anywarp", "package", "shapes", "-o", "folder"]))
    shutil.rmtree(tools.parent)
    assert succeeded(execute(["folder/shapes"])) == "ok\n"
