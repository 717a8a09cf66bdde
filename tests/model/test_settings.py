import pytest

from docsbot.model.errors import DocsbotError
from docsbot.model.settings.loading import load_settings, preset_names


@pytest.mark.parametrize("preset", preset_names())
def test_every_preset_loads(preset):
    assert load_settings(f"extends: {preset}").extends == preset


def test_own_dirs_replace_the_presets_and_the_rest_stays():
    settings = load_settings("extends: ascend\nversions:\n  dirs: [api/v*]")
    assert settings.versions.dirs == ("api/v*",)
    assert settings.versions.links == load_settings("extends: ascend").versions.links != ()


def test_numbers_and_yes_stay_the_words_that_they_are():
    settings = load_settings(
        "versions: {frozen: [2.10, 3], newest: 4}\nsupport: {supported: [Yes]}\nbot: {trial: true}"
    )
    assert (settings.versions.frozen, settings.versions.newest) == (("2.10", "3"), 4)
    assert (settings.support.supported, settings.bot.trial) == (("Yes",), True)


def test_a_bare_off_switches_a_rule_off():
    assert load_settings("rules:\n  mirror/missing: off").rules == {"mirror/missing": "off"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("langauge: zh", "unknown key `langauge`; the nearest known one is `language`"),
        ("versions:\n  froze: []", "the nearest known one is `versions.frozen`"),
        ("support:\n  hardware: [{name: x, alias: []}]", "`support.hardware[0].aliases`"),
        ("language: zh-CN", "`language` cannot be 'zh-CN'; it is one of en, zh"),
        ("rules: {mirror/missing: never}", "it is one of error, note, off, warning"),
        ("versions:\n  dirs: docs/v*", "`versions.dirs` must be a list"),
        ("versions:\n  frozen:", "`versions.frozen` must be a list"),
        ("bot: {trial: maybe}", "`bot.trial` must be true or false"),
        ("extends: ../secret", "there is no preset '../secret'"),
        ("versions: [", "is not valid YAML"),
        ("language: zh\nlanguage: en", "line 2 is not valid YAML: the key 'language' is given twice"),
        ("language: !!set zh", "uses the YAML tag"),
        ("- zh", "must hold `key: value` lines"),
        ("a: &a [x]\nb: [*a, *a]", "uses the YAML alias *a"),
        ("a: " + "[" * 30 + "]" * 30, "nested deeper than the limit of 20"),
        ("#" * 100_001, "longer than the limit"),
        ("versions:\n  links: [example.org/docs]", "needs one {version}"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_settings_name_the_cause(text, complaint):
    with pytest.raises(DocsbotError) as refusal:
        load_settings(text)
    assert complaint in str(refusal.value)
