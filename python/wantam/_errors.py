"""What can go wrong. The native module raises these by name."""


class InputError(ValueError):
    """The problem or a flag cannot be read. The command line would end with status 2."""


class InputWarning(UserWarning):
    """Something was read in a way that its writer may not expect."""


class LimitError(RuntimeError):
    """The search stopped at a limit of time, memory or disk. There is never a partial count."""


class VerificationError(RuntimeError):
    """A second count, asked for with `verify=True`, disagrees with the first."""


class InternalError(RuntimeError):
    """A fault in wantam itself."""


class Mistake(AssertionError):
    """What `Backtracking.audit` found, with the shortest sequence of choices that shows it."""
