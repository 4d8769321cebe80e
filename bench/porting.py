"""python -m bench.porting: the speed of `anywarp translate`, and of the OpenCL that it writes."""

from __future__ import annotations

import argparse
import resource
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from anywarp import messages
from anywarp.cli import reporting_errors
from anywarp.translate import files
from anywarp.translate.opencl import project
from bench import build, peers
from bench.contender import Contender
from bench.race import Method, race
from bench.report import Table
from bench.suite import FOLDER, SIZES

_COPIES = 200
# Its warps return early and then shuffle, which OpenCL C 1.2 cannot express.
_KERNELS = [name for name in SIZES if name != "softmax"]


def _childrens_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _report_renaming(scratch: Path) -> None:
    """Times the whole command, start-up and writing included."""
    texts = [path.read_text() for path in sorted(FOLDER.parent.glob("tests/conformance/core/*.cu"))]
    (scratch / "cuda").mkdir()
    for number in range(_COPIES):
        (scratch / "cuda" / f"{number}.cu").write_text("".join(texts))
    command = [sys.executable, "-m", "anywarp", "translate", "--to", "hip"]
    start = _childrens_seconds()
    build.output_of([*command, scratch / "cuda", "-o", scratch / "hip"])
    lines = _COPIES * sum(text.count("\n") for text in texts)
    rate = lines / (_childrens_seconds() - start)
    print(f"CUDA to HIP: {lines} lines in {_COPIES} files, at {rate:.0f} a CPU-second\n")


def _translated(kernels: Sequence[str], loader: Path, folder: Path) -> Path:
    """The CUDA contender, translated and built by its own Makefile."""
    source = build.cuda_source(kernels)
    translation = project.translate(files.find_inputs([source], None), None, [f"-I{FOLDER}"])
    for problem in translation.problems:
        messages.error(str(problem))
    files.write(translation, folder, force=True)
    libraries = [*build.common_objects(), loader, f"-Wl,-rpath-link,{loader.parent}"]
    build.output_of(["make", "-C", folder, f"LDLIBS={' '.join(map(str, libraries))}"])
    return folder / "main"


def _compare(peer: peers.Peer, kernels: Sequence[str], scratch: Path) -> bool:
    executable = _translated(kernels, peers.loader(peer), scratch / peer.name)
    ours, is_right = Contender("translated", [executable], peers.settings_for(peer)), True
    with peers.start(peer) as twins, ours:
        table, rows = Table([twins.name, ours.name]), []
        for name in kernels:
            entries = race([twins, ours], name, SIZES[name].cpu, Method("synchronous", 1, 0.3, 1.5))
            faults = [f"{each.contender.name} IS WRONG" for each in entries if each.fault]
            rows.append(table.row(name, entries, [entries[0].spelling, *faults], "ms"))
            is_right &= not faults
        table.means(rows)
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench.porting", description="See docs/porting.md.")
    parser.add_argument("--only", nargs="+", choices=_KERNELS, default=_KERNELS, metavar="KERNEL")
    parser.add_argument("--peers", nargs="*", choices=peers.PEERS, default=list(peers.PEERS))
    chosen = parser.parse_args()
    with TemporaryDirectory(prefix="anywarp-bench-") as scratch:
        _report_renaming(Path(scratch))
        usable = filter(peers.is_available, (peers.PEERS[name] for name in chosen.peers))
        results = [_compare(peer, chosen.only, Path(scratch)) for peer in usable]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(reporting_errors(main))
