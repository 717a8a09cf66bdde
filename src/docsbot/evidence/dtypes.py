"""One name for each dtype, however a test spells it."""

import re
from collections.abc import Mapping, Sequence

from docsbot.pages.vocabulary import Vocabulary


def listed_name(spelling: str, vocabulary: Vocabulary) -> str:
    """The name in `support.dtypes`, such as `fp16` for `numpy.float16`. An unlisted dtype only loses its module."""
    bare, names = spelling.lower().rpartition(".")[2], vocabulary.dtype_names
    return next((names[name] for name in (spelling.lower(), bare, _other_form(bare)) if name in names), bare)


def spellings(dtypes: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """For each dtype of the settings, the other names under which a framework may know it."""
    return {dtype: (*names, _other_form(dtype.lower())) for dtype, names in dtypes.items()}


def _other_form(name: str) -> str:
    """Pages write `fp16` and `bf16` where frameworks write `float16` and `bfloat16`."""
    forms = {"fp": "float", "bf": "bfloat", "float": "fp", "bfloat": "bf"}
    return re.sub(r"^[a-z]+(?=[0-9]+$)", lambda kind: forms.get(kind[0], kind[0]), name)
