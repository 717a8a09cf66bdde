import pytest

from tests.helpers.claims import pages, review


def claimed(repo):
    return {claim.api: claim.dtypes for claim in review(repo).claims}


@pytest.mark.parametrize(
    ("before", "after", "claims"),
    [
        ([], ["torch.var|是|支持fp16，fp32"], {"torch.var": ("fp16", "fp32")}),
        (["torch.var|否|-"], ["torch.var|是|-"], {"torch.var": ()}),
        (["torch.var|是|支持fp16"], ["torch.var|是|支持bf16，fp16"], {"torch.var": ("bf16",)}),
        ([], ["torch.var|否|支持fp16"], {}),
        (["torch.var|是|-"], ["torch.var|否|-"], {}),
        (["torch.var|是|-"], [], {}),
        (["torch.var|是|支持fp16，fp32"], ["torch.var|是|支持float32，fp16<br>不支持int8"], {}),
        (["torch.var|是|-", "torch.std|是|-"], [" torch.std | 是 | - ", "[torch.var](https://a.invalid)|是|-"], {}),
        (["Tensor.var|是|-"], ["torch.Tensor.var|是|-"], {}),
        (["torch.var|是|不支持bf16，int8"], ["torch.var|是|不支持int8"], {"torch.var": ("bf16",)}),
        (["torch.var|是|支持fp32<br>不支持bf16"], ["torch.var|是|支持fp32"], {}),
    ],
    ids=[
        "new",
        "flip",
        "dtype",
        "unsupported",
        "withdrawn",
        "removed",
        "reworded",
        "reordered",
        "renamed",
        "restriction lifted",
        "still left out",
    ],
)
def test_what_is_a_claim(repo, before, after, claims):
    repo.propose(pages(*before), pages(*after))
    assert claimed(repo) == claims


def test_an_entry_moved_to_another_page_is_no_claim(repo):
    row = "torch.var|是|支持fp16"
    repo.propose(pages(row) | pages(name="math.md"), pages() | pages(row, name="math.md"))
    assert claimed(repo) == {}


def test_two_copies_of_an_entry_merged_into_one_are_no_claim(repo):
    row = "torch.var|是|-"
    repo.propose(pages(row) | pages(row, name="a.md"), pages() | pages(name="a.md") | pages(row, name="b.md"))
    assert "torch.var" not in claimed(repo)


def test_a_new_version_is_no_claim(repo):
    repo.propose(pages(), pages("torch.var|是|-", versions=["2-13-0"]))
    assert claimed(repo) == {}


def test_a_flip_claims_only_the_hardware_that_it_gains(repo):
    repo.propose(pages("torch.var|是<br>暂不支持Ascend 950DT|-"), pages("torch.var|是|-"))
    (claim,) = review(repo).claims
    assert [(cell.version, cell.hardware) for cell in claim.cells] == [
        ("2.7.1", "Ascend 950DT"),
        ("2.12.0", "Ascend 950DT"),
    ]
    assert (claim.path, claim.line) == ("docs/pytorch_2-12-0/torch.md", 6)


def test_versions_that_name_an_api_differently_make_one_claim(repo):
    old = pages("torch.nn.Flatten|是|-", versions=["2-7-1"])
    repo.propose(pages(), old | pages("torch.nn.modules.flatten.Flatten|是|-", versions=["2-12-0"]))
    assert list(claimed(repo)) == ["torch.nn.modules.flatten.Flatten"]


def test_a_function_and_its_method_are_two_claims(repo):
    repo.propose(pages(), pages("torch.var|是|-", "torch.Tensor.var|是|-"))
    assert [len(claim.cells) for claim in review(repo).claims] == [6, 6]
