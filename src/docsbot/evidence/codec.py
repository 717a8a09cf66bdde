"""Results as one line of text, so that the bot can remember them in a comment."""

import base64
import zlib
from collections.abc import Collection, Iterable

import msgspec

from docsbot.evidence.inputs import Outcome, Result
from docsbot.model.errors import DocsbotError

FORMAT = "1"
MAX_CHARACTERS = 50_000
MAX_UNPACKED_BYTES = 10_000_000

_Row = tuple[str, Outcome, str, tuple[str, ...], str, str, str]


def pack_results(results: Iterable[Result], apis: Collection[str] | None = None) -> str:
    """Base64 text that cannot end an HTML comment. `apis`, the claimed ones, leaves out results for any other."""
    # Pages and tests spell the start of a name differently, so only its last part can rule a result out.
    endings = None if apis is None else {api.rpartition(".")[2] for api in apis}
    rows: dict[tuple[object, ...], _Row] = {}
    for result in results:
        if endings is None or result.api.rpartition(".")[2] in endings:
            # Of tests that say the same thing, the first stands for all.
            rows.setdefault(
                (result.api, result.outcome, result.dtypes, result.version, result.hardware),
                (
                    result.api,
                    result.outcome,
                    result.test,
                    result.dtypes,
                    result.version,
                    result.hardware,
                    result.detail,
                ),
            )
    unpacked = msgspec.json.encode(list(rows.values()))
    packed = f"{FORMAT}:{base64.b64encode(zlib.compress(unpacked, 9)).decode()}"
    if len(packed) > MAX_CHARACTERS or len(unpacked) > MAX_UNPACKED_BYTES:
        raise DocsbotError(
            f"{len(rows):,} results do not fit the {MAX_CHARACTERS:,} characters that a comment can remember; "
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
