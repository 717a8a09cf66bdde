import ast
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from docsbot.pages.python import parse_python


def test_the_parsers_warnings_are_neither_shown_nor_raised_in_any_thread():
    with warnings.catch_warnings(record=True) as shown, ThreadPoolExecutor(4) as pool:
        warnings.simplefilter("always")
        trees = list(pool.map(parse_python, ['pattern = "\\d"\n' * 200] * 20))
        warnings.warn("This one is docsbot's own.", stacklevel=1)
    assert all(isinstance(tree, ast.Module) for tree in trees)
    assert [str(warning.message) for warning in shown] == ["This one is docsbot's own."]


def test_another_threads_warning_is_heard_during_a_parse(monkeypatch):
    def parse_while_another_thread_warns(*_):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(warnings.warn, "Meanwhile.").result()

    with monkeypatch.context() as patch:
        patch.setattr(ast, "parse", parse_while_another_thread_warns)
        with pytest.warns(UserWarning, match="Meanwhile"):
            parse_python("x = 1")


@pytest.mark.parametrize("code", ["f(", "x = \0", "-" * 100_000 + "1"], ids=["syntax", "null", "deep"])
def test_code_that_cannot_be_parsed_gives_an_error_as_a_value(code):
    assert isinstance(parse_python(code), SyntaxError)
