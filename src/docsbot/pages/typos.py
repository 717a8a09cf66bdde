"""Telling a slip of the fingers from another word."""

from collections.abc import Sequence


def is_one_edit_away(written: Sequence[str], meant: Sequence[str]) -> bool:
    """Whether one item is dropped or added, or two neighbours are swapped.

    A replaced one is no slip: `conv1d` and `conv2d` differ so.
    """
    if abs(len(written) - len(meant)) > 1 or written == meant:
        return False
    short, long = sorted((written, meant), key=len)
    same = next((n for n, item in enumerate(short) if item != long[n]), len(short))
    if len(short) < len(long):
        return short[same:] == long[same + 1 :]
    return short[same : same + 2] == long[same : same + 2][::-1] and short[same + 2 :] == long[same + 2 :]
