import pytest

from shield.errors import PolicyError
from shield.policy.load import policy_with
from shield.policy.merge import merge_layers
from shield.policy.parse import parse_policy
from shield.policy.schema import Policy
from tests.support import write_user_policy

CLEAN = (
    '[scan]\nenforce = "agents"\nsensitive_paths = ["data/é/*.dump"]\n[exceptions]\nmanual_override = false\n'
)


def layered(**texts):
    return Policy(
        merge_layers([(name, parse_policy(text.encode(), name, name)) for name, text in texts.items()])
    )


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        "[Scan]\nEnforce = ' Agents '\nsensitive-paths = '.\\data\\é\\*.dump'\n"
        "[EXCEPTIONS]\nManual-Override = 'No'".encode(),
    ],
)
def test_files_as_people_save_them(data):
    policy = policy_with(data)
    assert (policy.scan.enforce, policy.scan.sensitive_paths) == ("agents", ["data/é/*.dump"])
    assert policy.exceptions.manual_override is False


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[scan]\n\nenfroce = 'agents'\n", ":3: scan.enfroce: unknown key; did you mean enforce"),
        ("# scan\n[scan]\nenforce = 'nobody'\n", ":3: scan.enforce: expected one of"),
        ("\n[scna]\n", ":2: scna: unknown key"),
        ("[scan]\nenforce = \n", ":2: not valid TOML"),
        ("scan = 3\n", ":1: scan: expected a table"),
        ("[scan]\nenforce = 'agents'\nEnforce = 'everyone'\n", ":3: scan.Enforce: set twice"),
        (
            "[[rules]]\nid = 'a'\npattern = 'a'\n[[rules]]\nid = 'b'\npattern = '(b'\n",
            ":6: rules.pattern: rule b: the pattern",
        ),
        ("[[rules]]\nid = 'a'\npattern = 'a*'\n", "rule a: the pattern matches empty text"),
        ("[[rules]]\nid = 'a'\n", "rule a: pattern is missing"),
        ("[exceptions]\npaths = ['[z-a]']\n", ":2: exceptions.paths: not a path pattern"),
        ("[[exceptions.filters]]\nreason = 'x'\n", "would excuse everything"),
        ("version = 2\nnew = 1\n", ":1: version: format 2 needs a newer Shield"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_errors_name_file_line_and_cause(text, said):
    with pytest.raises(PolicyError, match=r"^\.shield\.toml") as error:
        policy_with(text.encode())
    assert said in str(error.value)


def test_lower_layers_only_tighten():
    loose, strict = '[scan]\nenforce = "agents"\n', '[scan]\nenforce = "everyone"\n'
    assert layered(repository=loose).scan.enforce == "agents"
    assert layered(organisation=strict, user=loose).origins["scan.enforce"] == ["organisation"]
    assert layered(organisation=loose, repository=strict).scan.enforce == "everyone"


def test_organisation_that_sets_an_excusing_key_owns_it():
    policy = layered(organisation="exceptions.paths = ['a']", repository="exceptions.paths = ['b']")
    assert policy.exceptions.paths == ["a"]
    assert layered(
        user="exceptions.paths = ['a']", repository="exceptions.paths = ['b']"
    ).exceptions.paths == ["a", "b"]


def test_repository_cannot_load_plugins():
    user_file = write_user_policy("[scan]\nplugins = ['mine.py']\n")
    assert policy_with(b"[scan]\nplugins = ['theirs.py']\n").scan.plugins == [
        str(user_file.with_name("mine.py"))
    ]
