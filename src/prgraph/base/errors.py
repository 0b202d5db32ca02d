"""Failures that a user can act on. Each message is one line: the cause, then the remedy."""


class PrgraphError(Exception):
    """Base of every error that prgraph raises on purpose."""


class InputError(PrgraphError, ValueError):
    """A file, sentence or setting that cannot be used."""


class NumericalError(PrgraphError, ArithmeticError):
    """Scores that are NaN, overflow, or leave a sentence with no possible tag sequence."""
