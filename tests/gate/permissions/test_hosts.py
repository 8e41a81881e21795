import pytest

from tests.support import write_user_policy

ADMITTED = [
    "https://github.com/acme",
    "https://GitHub.com./acme/app?tab=1",
    "https://docs.acme.dev/a",
    "http://localhost:3000/",
]
REFUSED = [
    "https://github.com/acme-evil",
    "https://github.com/acme/../other",
    "https://github.com/acme/%2e%2e/other",
    "https://github.com.example.org/acme",
    "https://github.com@example.org/acme",
    "https://example.org/github.com/acme",
    "https://example.org\\@github.com/acme",
    "https://notacme.dev/",
    "http://localhost:4000/",
]


@pytest.fixture(autouse=True)
def policy(home):
    write_user_policy('[gate]\nallowed_hosts = ["github.com/acme", "*.acme.dev", "localhost:3000"]\n')


def test_fetches_are_limited_by_parsed_host_and_path(judge):
    assert [
        url for url in ADMITTED + REFUSED if judge(tool="WebFetch", urls=[url]).cause.startswith("host")
    ] == REFUSED
    assert [
        url for url in ADMITTED + REFUSED if judge(f"curl -s '{url}'").cause.startswith("host")
    ] == REFUSED


def test_other_ways_to_connect_are_limited_too(judge):
    assert judge("git clone git@github.com:acme/app.git").cause != "host"
    for command in (
        "git clone git@github.com:other/app",
        "wget example.org",
        "nc example.org 80",
        "curl $URL",
    ):
        assert judge(command).cause.startswith("host"), command


def test_a_repository_can_only_narrow_the_list(judge, project):
    project.write(".shield.toml", '[gate]\nallowed_hosts = ["github.com", "example.org"]\n')
    urls = ("github.com/acme", "example.org", "docs.acme.dev")
    assert [judge(f"curl {url}").cause for url in urls] == ["", "host:example.org", "host:docs.acme.dev"]


def test_an_address_given_to_an_installer_or_an_unknown_program_counts(judge):
    for program in ("pip install git+", "npm install ", "aria2c --uri="):
        assert judge(program + "https://example.org/a").cause == "host:example.org"
        assert judge(program + "https://github.com/acme/a").cause == "mode"
