import pytest
from hypothesis import given
from hypothesis import strategies as st

from docsbot.pages.signatures import parse_signature
from docsbot.projects.paddle.mapping_page import parse_mapping

OVERLOADED = """\
## [torch 参数更多 ] torch.pick\\_（两种用法）

### [torch.pick\\_](https://example.org/pick)
```python
torch.pick_(input,
            *, out=None)
```
### [paddle.pick_]()
```python
paddle.pick_(x)
```
### 参数映射
| PyTorch | PaddlePaddle | 备注 |
| --- | --- | --- |
| <font color='red'> input </font> | x | 仅参数名不一致。 |
| \\*size, out | - | 需要转写。 |
| 返回值 | 返回值 |

### [torch.pick_](https://example.org/pick)
```python
torch.pick_(input, other)
```
### 转写示例
```python
x = 1
```
"""


def test_an_overloaded_page_has_one_comparison_for_each_form():
    page = parse_mapping(OVERLOADED)
    first, second = page.comparisons
    assert (page.category, page.api) == ("torch 参数更多", "torch.pick_")
    assert [(p.name, p.line) for p in first.source.signature.parameters] == [("input", 5), ("out", 6)]
    assert (first.target.name, first.target.url.text) == ("paddle.pick_", "")
    assert [(row.line, row.source, row.target, row.remark) for row in first.rows] == [
        (15, ("input",), ("x",), "仅参数名不一致。"),
        (16, ("size", "out"), (), "需要转写。"),
        (17, (), (), ""),
    ]
    assert (second.target, second.rows) == (None, ())
    assert [(example.line, example.code) for example in page.examples] == [(25, "x = 1\n")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("f(a, b=(1, 2), *, c='x,)', **rest)", [("a", None), ("b", "(1, 2)"), ("c", "'x,)'"), ("rest", None)]),
        ("class m.F(a: Union[int, str] = 0,\n)", [("a", "0")]),
        ("f(a，b=1）", [("a", None), ("b", "1")]),
        ("f()", []),
    ],
)
def test_parameters(text, expected):
    assert [(p.name, p.default) for p in parse_signature(text).parameters] == expected


def test_a_property_has_no_parameter_list():
    assert parse_signature("torch.Tensor.real").parameters is None


@given(st.lists(st.sampled_from([*OVERLOADED.split("\n"), "|", "[", "    code", "> | a |", "\r"])))
def test_cells_are_where_they_say_they_are(pieces):
    text = "\n".join(pieces)
    lines = text.split("\n")
    for comparison in parse_mapping(text).comparisons:
        for row in comparison.rows:
            assert all(lines[row.line - 1].startswith(cell.text, cell.column) for cell in row.cells)
