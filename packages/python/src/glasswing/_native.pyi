from collections.abc import Callable

__all__ = ["__version__", "answer"]
__version__: str

def answer(
    json: str,
    texts: list[bytes],
    module: bytes,
    callback: Callable[[str, str, bool], tuple[str, bytes] | None] | None,
    directories: list[str] | None,
) -> tuple[str, list[bytes]]: ...
