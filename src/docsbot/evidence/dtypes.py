"""One name for each dtype, however a test spells it."""

from docsbot.pages.vocabulary import Vocabulary


def listed_name(spelling: str, vocabulary: Vocabulary) -> str:
    """The name in `support.dtypes`, such as `fp16` for `numpy.float16`. An unlisted dtype only loses its module."""
    bare = spelling.lower().rpartition(".")[2]
    return vocabulary.dtype_names.get(spelling.lower()) or vocabulary.dtype_names.get(bare, bare)
