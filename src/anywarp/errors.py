"""The errors that reach users as a message instead of a traceback."""

# The advice for a construct that only some devices refuse.
ELSEWHERE = "cpu and nvidia have it"


class AnywarpError(Exception):
    """A failure whose text names the cause for the user."""


class UnsupportedError(AnywarpError):
    """Device code holds a construct that the chosen target cannot run faithfully."""

    def __init__(self, construct: str, location: str | None = None, advice: str = "") -> None:
        self.construct = construct
        self.location = location
        where = f"{location}: " if location else ""
        super().__init__(f"{where}{construct} is not supported" + (f"; {advice}" if advice else ""))


class InternalError(AnywarpError):
    """A bug in anywarp itself."""


class ToolFailedError(AnywarpError):
    """A compiler or linker failed, and has already said why on stderr."""

    def __init__(self, tool: str, status: int) -> None:
        self.status = status
        super().__init__(f"{tool} failed with status {status}")
