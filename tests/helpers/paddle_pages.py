"""A small site in Paddle's layout, whose pages raise no finding."""

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.review.check import check
from tests.helpers.reports import in_words

CONVERT = "docs/guides/model_convert/convert_from_pytorch"
API = "docs/api/paddle/hypot_cn.rst"
MAPPING = f"{CONVERT}/api_difference/torch/torch.hypot.md"
INDEX = f"{CONVERT}/pytorch_api_mapping_cn.md"
OVERVIEW = "docs/api/paddle/Overview_cn.rst"
SPLIT = "docs/api/paddle/split_cn.rst"

API_PAGE = """\
.. _cn_api_paddle_hypot:

hypot
-----

.. py:function:: paddle.hypot(x, y=(1, 2), name=None)

由两条直角边 ``x`` 和 :math:`y` 求斜边，另见 :ref:`cn_api_paddle_split` 与 `指南 <https://example.org/a>`_。

公式如下：

.. math::

    \\sqrt{x^2 + y^2}

.. image:: ../../images/hypot.png

参数
::::

    - **x** (Tensor) - 第 1 条边，类型为 float32。
    - **y** (Tensor，可选) - 第 2 条边。

        - **unit** (str) - 嵌套的条目不是参数。

    - **name** (str，可选) - 见 :ref:`api_guide_Name`。

代码示例
::::::::

COPY-FROM: paddle.hypot
"""

MAPPING_PAGE = """\
## [ torch 参数更多 ]torch.hypot

### [torch.hypot](https://pytorch.org/docs/stable/generated/torch.hypot.html#torch.hypot)

```python
torch.hypot(input, other, *, out=None)
```

### [paddle.hypot](https://www.paddlepaddle.org.cn/documentation/docs/zh/develop/api/paddle/hypot_cn.html)

```python
paddle.hypot(x, y, name=None)
```

两者都由 2 条直角边求斜边，差异如下：

### 参数映射

| PyTorch | PaddlePaddle | 备注 |
| ------- | ------------ | ---- |
| input   | x            | 第 1 条边，仅参数名不一致。 |
| other   | y            | 第 2 条边，仅参数名不一致。 |
| out     | -            | 存放结果的 Tensor，需要转写。 |

### 转写示例

```python
# PyTorch 写法
torch.hypot(a, b, out=c)

# Paddle 写法
paddle.assign(paddle.hypot(a, y=b), c)
```
"""

SITE = {
    ".docsbot.yml": "extends: paddle\nlanguage: en\n",
    "docs/images/hypot.png": b"",
    SPLIT: ".. _cn_api_paddle_split:\n\nsplit\n-----\n\n.. py:function:: paddle.split(x, sections, axis=0)\n",
    OVERVIEW: '.. csv-table::\n\n    " :ref:`paddle.split <cn_api_paddle_split>` ", "切分"\n',
    INDEX: "# 索引\n",
}
LISTED = {OVERVIEW: SITE[OVERVIEW] + '    " :ref:`paddle.hypot <cn_api_paddle_hypot>` ", "斜边"\n'}
FULL_SITE = SITE | LISTED | {API: API_PAGE, MAPPING: MAPPING_PAGE}


def review(repo):
    """The page rules' findings on the work tree against main."""
    with Repository(repo.path) as repository:
        report = check(Change(repository, "main"), load_settings(repo.read(".docsbot.yml")))
    return [finding for finding in in_words(report).findings if "evidence" not in finding.tags]


def after(repo, files, base=FULL_SITE):
    repo.commit(base)
    repo.write(files)
    return review(repo)


def edited(page, old, new):
    assert old in page
    return page.replace(old, new, 1)
