# PaddlePaddle/docs: API pages in reStructuredText, and PyTorch-to-Paddle mapping pages in Markdown.
language: zh
# `docsbot init` chooses this preset for a project with such files.
recognised_by: ["docs/api/paddle/*_cn.rst", "docs/guides/model_convert/convert_from_pytorch/api_difference*/*.md"]

review:
  root: docs
  pages: ["docs/*.rst", "docs/*.md", "docs/*.ipynb"]
  skip_markers: ["dochooks: skip-line"]
  # The English API pages are made at build time.
  generated_labels: ["api_*"]
  api:
    dir: docs/api
    suffix: _cn.rst
    case_suffix: __upper
    translated_suffixes: [_en.rst]
    not_apis: [Overview, index]
    label_prefix: cn_api_
    overview: Overview_cn.rst
    url: https://www.paddlepaddle.org.cn/documentation/docs/zh/develop/{page}.html
    parameter_headings: [参数, 关键字参数]
    example_heading: 代码示例
    example_marker: COPY-FROM
    optional: 可选
    required: [必选, 必需, 必须, 必填, required]
  source:
    repository: PaddlePaddle/Paddle
    roots: [python, .]
    may_omit: [name, out]
  mapping:
    dirs:
      - docs/guides/model_convert/convert_from_pytorch/api_difference
      - docs/guides/model_convert/convert_from_pytorch/api_difference_third_party
    case_suffix: __upper
    # The list has changed over the years, and release branches keep theirs, so the names of every era are here.
    categories:
      - {name: 无参数, retired: true, difference: no-arguments}
      - {name: 参数完全一致, retired: true, difference: none, table: true}
      - {name: API 完全一致}
      - {name: 仅 API 调用方式不一致, folder: invok_only_diff, example: true}
      - {name: 仅参数名不一致, difference: renamed, folder: args_name_diff, table: true}
      - {name: paddle 参数更多, aliases: [仅 paddle 参数更多], difference: more-in-target, folder: paddle_more_args, table: true}
      - {name: 参数默认值不一致, aliases: [仅参数默认值不一致], folder: args_default_value_diff, table: true}
      - {name: torch 参数更多, difference: more-in-source, folder: torch_more_args, table: true}
      - {name: 参数不一致, retired: true, table: true}
      - {name: 输入参数用法不一致, folder: input_args_usage_diff, table: true}
      - {name: 输入参数类型不一致, folder: input_args_type_diff, table: true}
      - {name: 返回参数类型不一致, folder: output_args_type_diff, table: true}
      - {name: 组合替代实现, folder: composite_implement, example: true}
      - {name: 涉及上下文修改, retired: true}
      - {name: 对应 API 不在主框架, retired: true}
      - {name: API 别名}
      - {name: 可删除}
      - {name: 功能缺失}
      - {name: 暂未分类}
    columns: [PyTorch, PaddlePaddle, 备注]
    source_package: torch
    ignored_arguments: [name, self]
    remarks:
      end: 。
      renamed: 仅参数名不一致
      renamed_slips: [仅参数名不同, 仅名称不同, 仅参数名一致, 仅参数名称不一致, 仅参数不一致]
      differs: [不一致, 转写, 需设置, 应设置, 相反]
      compares: [不同, 相同, 一致, 区别, 差异]
      source_only: [需要转写, 暂无转写方式, 可直接删除, 转写, 删除]
      target_only: [保持默认, 默认即可, 设置, 设为, 转写]
      needs_example: [需要转写, 需要进行转写, 需转写, 需进行转写]
    stable_links:
      - https://pytorch.org/docs/stable/
      - https://pytorch.org/vision/stable/
      - https://docs.pytorch.org/docs/stable/
      - https://docs.pytorch.org/vision/stable/
    index: docs/guides/model_convert/convert_from_pytorch/pytorch_api_mapping_cn.md
    index_placeholders: [IN-DEVELOPMENT-PATTERN, NOT-IMPLEMENTED-ITEM, ALIAS-REFERENCE-ITEM]

evidence:
  link_keys: {PADDLEPADDLE_PR: PaddlePaddle/Paddle}
  matchers:
    repository: PaddlePaddle/PaConvert
    required_for: [组合替代实现]
    exempt: [功能缺失, 可删除]

site:
  generator: sphinx
  root: docs
  url: https://www.paddlepaddle.org.cn/documentation/docs/zh/develop
  generated: ["docs/api/*_en", "docs/api/*_en.*", "docs/*/pytorch_api_mapping_cn.md"]

previews:
  url: http://preview-pr-{pr}.paddle-docs-preview.paddlepaddle.org.cn/documentation/docs/{language}/{page}.html
  root: docs
  pages: ["*.rst", "*.md", "*.ipynb"]
  exclude: ["docs/design/*", "docs/book/*", "*hidden.*"]
  languages: {"*_en": en}
  default_language: zh
  build: Docs-NEW
