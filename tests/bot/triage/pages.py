"""Support pages in two layouts, at an old and a new address."""

from tests.standins.project import page

OLD, NEW = "docs/zh/native_apis", "docs/zh/api/native_api"
MAPPINGS = "docs/guides/model_convert/convert_from_pytorch/api_difference"
ASCEND = "extends: ascend\nlanguage: en\n"


def sections(**supported):
    """The entries of `page`, or those given, each with a table of hardware."""
    entries = [
        f"### torch.{name}\n\n**支持情况**：\n\n| 硬件 | 是否支持 |\n| --- | --- |\n"
        + "".join(f"| {hardware} | {'✔' if yes else '✘'} |\n" for hardware in ("A2", "A3", "950DT"))
        for name, yes in (supported or {"abs": True, "mean": True, "sum": True, "var": False}).items()
    ]
    return "# torch\n\n" + "\n".join(entries)


def copies(top, versions, text, name="torch.md"):
    return {f"{top}/pytorch_{version}/{name}": text for version in versions}


THEN, NOW = ("2-7-1", "2-9-0", "2-10-0"), ("2-7-1", "2-12-0", "2-13-0")
TABLES = copies(OLD, THEN, page())
FLIP = copies(OLD, THEN, page(var="是|-"))
GONE = dict.fromkeys(TABLES)
