"""Results as one line of text, so that the bot can remember them in a comment."""

import base64
import zlib
from collections.abc import Sequence

import msgspec

from docsbot.evidence.inputs import Outcome, Result
from docsbot.model.errors import DocsbotError

FORMAT = "1"
MAX_CHARACTERS = 50_000
MAX_UNPACKED_BYTES = 10_000_000

_Row = tuple[str, Outcome, str, tuple[str, ...], str, str, str]


def pack_results(results: Sequence[Result]) -> str:
    """Packs the results as Base64 text, which cannot end an HTML comment."""
    unpacked = msgspec.json.encode(list(map(msgspec.structs.astuple, results)))
    packed = f"{FORMAT}:{base64.b64encode(zlib.compress(unpacked, 9)).decode()}"
    if len(packed) > MAX_CHARACTERS or len(unpacked) > MAX_UNPACKED_BYTES:
        raise DocsbotError(
            f"{len(results):,} results do not fit the {MAX_CHARACTERS:,} characters that a comment can remember; "
            "hand them over in several smaller files"
        )
    return packed


def unpack_results(packed: str) -> tuple[Result, ...]:
    form, _, payload = packed.strip().partition(":")
    if form != FORMAT:
        raise DocsbotError(f"these results were stored in format {form[:10]!r}, which this docsbot does not know")
    try:
        unpacked = zlib.decompressobj().decompress(base64.b64decode(payload, validate=True), MAX_UNPACKED_BYTES)
        return tuple(Result(*row) for row in msgspec.json.decode(unpacked, type=list[_Row]))
    except (ValueError, zlib.error, msgspec.DecodeError):
        raise DocsbotError("the stored results are damaged; hand them over again") from None
