"""Host OpenMP runs on GCC's libgomp, as under nvcc. native/openmp adapts Clang's calls to it."""

from __future__ import annotations

from anywarp import installation
from anywarp.errors import UnsupportedError
from anywarp.frontend.options import Source
from anywarp.frontend.symbol_table import SymbolTable

ADAPTER = installation.LIBRARIES / "libanywarp_openmp.a"
_CRITICAL, _CLANGS_SUFFIX = ".gomp_critical_user_", ".var"
_CONSTRUCTS = {
    "cancel": "cancellation",
    "doacross": "ordered loops with dependences",
    "red": "task reductions",
    "alloc": "allocators",
    "free": "allocators",
}


def prepare_for_linking(symbols: SymbolTable, source: Source) -> None:
    adapter = ADAPTER.read_bytes()
    for call in (*symbols.starting_with("__kmpc_"), *symbols.starting_with("__tgt_")):
        if f"\0{call}\0".encode() not in adapter:
            kind = next((text for word, text in _CONSTRUCTS.items() if word in call), call)
            raise UnsupportedError(
                f"OpenMP's {kind} in a file that Clang compiles",
                str(source.path),
                "move that code to a .cpp file, and compile it with nvcc or g++",
            )
    # Under GCC's name, a critical section also excludes its namesakes in other compilers' objects.
    for lock in symbols.starting_with(_CRITICAL):
        if lock != _CRITICAL + _CLANGS_SUFFIX:
            symbols.rename(lock, lock.removesuffix(_CLANGS_SUFFIX))
    symbols.save()
