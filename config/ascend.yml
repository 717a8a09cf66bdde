# Ascend Extension for PyTorch: one directory of API support pages for each PyTorch version.
language: zh

# `docsbot init` chooses this preset for a project with such files.
recognised_by: ["*pytorch_[0-9]*/*.md"]

docs: ["docs/*"]

versions:
  dirs:
    - docs/zh/api/native_api/pytorch_*
    - docs/zh/native_apis/pytorch_*
  links: ["pytorch.org/docs/{version}/"]
  menus: ["../*menu_pt_native_apis.md", "PyTorch-*.md"]

support:
  labels:
    api: [API名称, API Name]
    link: [原生文档]
    device_name: [NPU形式名称, NPU-Adapted Name, NPU Form Name]
    status: [是否支持, 支持情况, 产品支持情况, Supported, Support, Support Status, Supported or Not]
    notes: [限制与说明, Restrictions and Notes, Limitations and Notes, Restrictions and Description]
  supported: [是, ✔, "Yes"]
  unsupported: [否, ✘, ✗, "No"]
  hardware:
    - name: Atlas A2 训练系列产品
      aliases: [Atlas A2 Training Series, Atlas A2 training products, A2]
    - name: Atlas A3 训练系列产品
      aliases: [Atlas A3 Training Series, Atlas A3 training products, A3]
    - name: Ascend 950DT
      aliases: [950DT]
    - name: Atlas 训练系列产品
      aliases: [Atlas Training Series, Atlas training products]
      implied: false
  dtypes: {
    bf16: [bfloat16], fp16: [float16], fp32: [float32], fp64: [float64, double], fp8: [],
    uint8: [], uint16: [], uint32: [], uint64: [], int8: [], int16: [], int32: [], int64: [], bool: [],
    complex32: [], complex64: [], complex128: [], float8_e4m3fn: [], float8_e5m2: []}
  affirmations: [支持, supports, support, supported]
  negations: [不支持, 未支持, 不再支持, not support, not supported, unsupported]
  member: '> ?<font size="3">(.*?)</font>'

evidence:
  tests: [test/*.py, test_upstream/*.patch]
  implicit_classes: [Tensor]
  data_arguments: [self, input, params]
  probe:
    packages: [torch, torch_npu]
    device_modules: {npu: torch_npu}
    chips:
      "Ascend910B[1-4]*": Atlas A2 训练系列产品
      "Ascend910_93*": Atlas A3 训练系列产品
      "Ascend950DT*": Ascend 950DT
      "Ascend910[AB]": Atlas 训练系列产品
      "Ascend910Pro[AB]": Atlas 训练系列产品
      "Ascend910PremiumA": Atlas 训练系列产品
    fallback_notes: [回退至CPU执行, fall back to CPU, fall back to the CPU]
    environment: {TORCH_NPU_FALLBACK_CPU_DISABLE: "1"}

bot:
  robots: [ascend-robot, ascend-ds-bot]

triage:
  robot_commands: [compile]
