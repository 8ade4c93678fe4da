"""The exceptions. Their messages are the command line's."""


class Error(Exception):
    """The base of Enumera's exceptions."""

    rule: str | None
    """The rule that a position breaks, or that grew the work past a limit."""
    row: int | None
    """The first bad row of an array."""

    def __init__(self, message: str, rule: str | None = None, row: int | None = None) -> None:
        super().__init__(message)
        self.rule = rule
        self.row = row


class PositionError(Error, ValueError):
    """A position is unreadable or outside the space."""


class RangeError(Error, IndexError):
    """An index is out of range, or there is too little to sample."""


class ModelError(Error, ValueError):
    """The model or the call is wrong."""


class SymmetryError(ModelError):
    """A symmetry does not keep the space, or an expression differs within a class."""


class FingerprintError(ModelError):
    """The index is not the one that was expected."""


class LimitError(Error):
    """A limit on size, memory or time was reached."""


class WorkerError(Error):
    """A cluster has lost a worker that held a part of a reach or a solve."""


class InputWarning(UserWarning):
    """A model, an expression or a file has something that is allowed but probably not meant."""
