"""Errors that users are meant to read. A message names the cause and never quotes an essay."""


class RedraftError(Exception):
    """A failure with a stable `code` for programs and a `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class InputError(RedraftError):
    """A draft, file or field is unusable. Other pairs are not affected."""


class SetupError(RedraftError):
    """The installation, model, device or a setting is unusable, for every pair alike."""
