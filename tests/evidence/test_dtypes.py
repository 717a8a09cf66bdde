import pytest

from docsbot.evidence.dtypes import listed_name
from docsbot.model.settings.support import SupportSettings
from docsbot.pages.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("written", "listed"),
    [("torch.float16", "fp16"), ("BFloat16", "bf16"), ("fp32", "float32"), ("half", "fp16"), ("numpy.int8", "int8")],
)
def test_the_short_and_the_long_name_of_a_float_are_one_dtype(written, listed):
    vocabulary = Vocabulary(SupportSettings(dtypes={"fp16": ("half",), "bf16": (), "float32": ()}))
    assert listed_name(written, vocabulary) == listed
