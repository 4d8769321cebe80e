"""Feeds one parser in a child process, under caps on memory and time."""

import multiprocessing
import os
import resource
import signal
import tempfile
import traceback
from random import Random

from anywarp.errors import AnywarpError, InternalError
from fuzz.mutations import mutated
from fuzz.parsers import PARSERS

MEMORY_CAP = 2 << 30
PROCESSOR_SECONDS_CAP = 5


def input_of(parser, seed):
    return mutated(Random(seed), parser.samples)


def _fault(parser, data):
    """One line that is the same for inputs that meet the same fault, or None."""
    # The signal ends the process, even inside native code.
    signal.setitimer(signal.ITIMER_PROF, PROCESSOR_SECONDS_CAP)
    try:
        parser.feed(data)
    except Exception as error:
        if isinstance(error, InternalError) or not isinstance(error, AnywarpError):
            frame = traceback.extract_tb(error.__traceback__)[-1]
            return f"{type(error).__name__} at {os.path.basename(frame.filename)}:{frame.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def _feed_all(name, seeds, folder, current, faults):
    os.chdir(folder)
    os.environ["ANYWARP_DEVICE"] = "cpu"
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    parser = PARSERS[name]()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    for seed in seeds:
        current.value = seed
        if fault := _fault(parser, input_of(parser, seed)):
            faults.send((fault, seed))


def fuzz(name, seeds):
    """The seeds of the inputs that met each fault."""
    context, found = multiprocessing.get_context("spawn"), {}
    while seeds:
        current, (faults, sender) = context.RawValue("q", -1), context.Pipe(duplex=False)
        with tempfile.TemporaryDirectory(prefix="anywarp-") as folder:
            child = context.Process(target=_feed_all, args=(name, seeds, folder, current, sender))
            child.start()
            sender.close()
            try:
                while True:
                    fault, seed = faults.recv()
                    found.setdefault(fault, []).append(seed)
            except EOFError:
                child.join()
        assert current.value >= 0, f"the parser '{name}' could not be set up"
        if child.exitcode:
            fault = "too slow" if child.exitcode == -signal.SIGPROF else f"died ({child.exitcode})"
            found.setdefault(fault, []).append(current.value)
        seeds = range(current.value + 1, seeds.stop)
    return found
