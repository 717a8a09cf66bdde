"""The base of every group of settings."""

from msgspec import Struct


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """Raise ValueError in `__post_init__` to reject a value; the loader adds the file and the key."""
