"""People grant exceptions that last; agents cannot."""

from datetime import date, timedelta

import pytest

from tests.support import AGENT, places, write_user_policy

ALLOWLIST = ".shield/allowlist"
PRAGMA = "  # shield" + ":allow"


def allow_staged(repo, *options):
    fingerprints = [finding["fingerprint"] for finding in repo.findings()]
    done = repo.shield("allow", *fingerprints, "--reason", "a fixture", *options)
    assert done.returncode == 0, done.stderr
    return fingerprints[0]


def test_entry_survives_edits_and_rebases_but_not_a_new_value(guarded, make_token):
    token = make_token()
    guarded.stage({"a.py": f"key = '{token}'\n"})
    allow_staged(guarded)
    written = (guarded.path / ALLOWLIST).read_bytes()
    assert token[8:].encode() not in written and len(written.splitlines()) == 2
    guarded.git("add", ".shield")
    assert guarded.try_commit().returncode == 0
    assert guarded.try_commit({"a.py": f"import os\nrenamed = '{token}'\n"}).returncode == 0
    guarded.git("rebase", "--force-rebase", "origin/main")
    assert guarded.try_push().returncode == 0
    assert (guarded.path / ALLOWLIST).read_bytes() == written
    assert guarded.try_commit({"a.py": f"key = '{make_token()}'\n"}).returncode != 0


def test_expiry(guarded, token):
    guarded.stage({"a.txt": token})
    allow_staged(guarded, "--expires", str(date.today()))
    assert guarded.findings() == []
    file = guarded.path / ALLOWLIST
    file.write_text(file.read_text().replace(str(date.today()), str(date.today() - timedelta(1))))
    assert "expired" in guarded.findings()[0]["why"]


def test_entries_from_two_branches_merge(guarded, make_token):
    for branch in ("one", "two"):
        guarded.git("checkout", "-qb", branch, "main")
        guarded.stage({f"{branch}.txt": make_token()})
        allow_staged(guarded)
        guarded.git("add", ".shield")
        assert guarded.try_commit().returncode == 0
    guarded.git("merge", "one", env=AGENT)
    assert guarded.findings(".") == []
    assert guarded.try_push("origin", "two", env=AGENT).returncode == 0


def test_agent_cannot_allow(guarded, token):
    guarded.stage({"a.txt": token})
    done = guarded.shield("allow", guarded.findings()[0]["fingerprint"], "--reason", "x", env=AGENT)
    assert done.returncode == 2 and "only a person" in done.stderr
    assert not (guarded.path / ALLOWLIST).exists()


def test_agent_commits_and_pushes_what_a_person_allowed(guarded, token):
    assert guarded.try_commit({"a.txt": token}, env=AGENT).returncode != 0
    allow_staged(guarded)
    guarded.git("add", ".shield")
    assert guarded.try_commit(env=AGENT).returncode == 0
    assert guarded.try_push(env=AGENT).returncode == 0


def test_agent_cannot_stretch_an_expiry(guarded, token):
    guarded.stage({"a.txt": token})
    fingerprint = allow_staged(guarded, "--expires", str(date.today()))
    assert "guard-change" in guarded.try_commit({ALLOWLIST: f"{fingerprint} x\n"}, env=AGENT).stderr


@pytest.mark.parametrize("staged", [True, False])
@pytest.mark.parametrize("kind", ["entry", "paths", "rule", "enforce"])
def test_what_an_agent_brings_along_has_no_effect(guarded, token, kind, staged):
    guarded.stage({"a.txt": token})
    files = {
        "entry": {ALLOWLIST: guarded.findings()[0]["fingerprint"] + " mine\n"},
        "paths": {".shield.toml": '[exceptions]\npaths = ["*.txt"]\n'},
        "rule": {".shield.toml": '[scan]\ndisabled_rules = ["github-pat"]\n'},
        "enforce": {".shield.toml": '[scan]\nenforce = "agents"\n'},
    }[kind]
    guarded.stage(files) if staged else guarded.write(*files.popitem())
    assert "a.txt:1" in guarded.try_commit(env=AGENT).stderr
    guarded.commit()  # as through plumbing
    done = guarded.try_push(env=AGENT)
    assert done.returncode != 0 and "a.txt:1" in done.stderr


@pytest.mark.parametrize(
    "files",
    [
        {".shield.toml": '[exceptions]\npaths = ["**"]\n'},
        {ALLOWLIST: "0123456789abcdef for later\n"},
        {".gitleaksignore": "a.txt:github-pat:1\n"},
    ],
)
def test_agent_cannot_commit_a_guard_file_until_a_person_approves(guarded, files):
    assert "guard-change" in guarded.try_commit(files, env=AGENT).stderr
    fingerprint = guarded.findings(env=AGENT)[0]["fingerprint"]
    assert guarded.shield("allow", fingerprint, "--reason", "reviewed").returncode == 0
    assert guarded.try_commit(env=AGENT).returncode == 0
    assert guarded.try_push(env=AGENT).returncode == 0


def test_agent_cannot_remove_a_rule(guarded):
    guarded.try_commit({".shield.toml": "[[rules]]\nid = 'acme'\npattern = 'acme-[0-9]{6}'\n"})
    (guarded.path / ".shield.toml").unlink()
    assert "[acme]" in guarded.try_commit({"a.txt": "acme-123456"}, env=AGENT).stderr
    assert "guard-change" in guarded.try_commit({"a.txt": "fine"}, "-a", env=AGENT).stderr


def test_policy_that_a_person_committed_holds_for_an_agent(guarded, token):
    assert guarded.try_commit({".shield.toml": '[exceptions]\npaths = ["fixtures/"]\n'}).returncode == 0
    assert guarded.try_commit({"fixtures/a.txt": token}, env=AGENT).returncode == 0
    assert guarded.try_push(env=AGENT).returncode == 0


def test_history_from_before_the_install_is_a_persons(repo, token):
    repo.commit({".shield.toml": "[scan]\n", "a.py": f"k = '{token}'{PRAGMA}\n"})
    repo.add_remote()
    assert repo.install().try_push(env=AGENT).returncode == 0


@pytest.mark.parametrize(
    "template",
    [
        "k = '{}'" + PRAGMA,
        "k = '{}' // gitleaks" + ":allow",
        "k = '{}'  # pragma: allowlist" + " secret",
        "# pragma: allowlist nextline" + " secret\r\nk = '{}'",
    ],
)
def test_pragma_works_for_a_person_only(guarded, token, template):
    assert "no effect" in guarded.try_commit({"a.py": template.format(token)}, env=AGENT).stderr
    assert guarded.try_commit().returncode == 0
    assert guarded.try_push(env=AGENT).returncode == 0


def test_agent_may_edit_a_line_that_already_has_its_pragma(guarded, make_token):
    token = make_token()
    guarded.commit({"a.py": f"k = '{token}'{PRAGMA}\n"})
    assert guarded.try_commit({"a.py": f"key = '{token}'{PRAGMA}\n"}, env=AGENT).returncode == 0
    assert guarded.try_commit({"a.py": f"key = '{make_token()}'{PRAGMA}\n"}, env=AGENT).returncode != 0


def test_higher_layer_switches_exceptions_off(guarded, make_token):
    guarded.stage({"a.txt": make_token()})
    allow_staged(guarded)
    guarded.stage({"b.txt": make_token() + PRAGMA, "c.txt": make_token()})
    guarded.write(".shield.toml", '[exceptions]\npaths = ["c.txt"]\npragmas = true\n')
    assert guarded.findings() == []
    write_user_policy("[exceptions]\npragmas = false\nallowlist = false\n")
    assert places(guarded.findings()) == [("a.txt", 1), ("b.txt", 1), ("c.txt", 1)]


def test_repository_cannot_excuse_what_a_higher_layer_added(repo):
    write_user_policy(
        "[scan]\nsensitive_paths = ['*.dump']\n[[rules]]\nid = 'acme'\npattern = 'acme-[0-9]{6}'\n"
    )
    repo.write(
        ".shield.toml",
        "[scan]\ndisabled_rules = ['acme']\nsensitive_paths = ['!*']\n[exceptions]\npaths = ['**']\n",
    )
    repo.stage({"a.txt": "acme-123456", "db.dump": "x"})
    assert [finding["rule"] for finding in repo.findings()] == ["acme", "policy-path"]


def test_filters(repo, make_token):
    repo.write(
        ".shield.toml",
        "[[exceptions.filters]]\nrules = ['github-pat']\npaths = ['^docs/']\nregexes = ['revoked']\n"
        "target = 'line'\ncondition = 'all'\n",
    )
    repo.stage(
        {"docs/a.txt": f"{make_token()} revoked\n{make_token()}\n", "b.txt": f"{make_token()} revoked"}
    )
    assert places(repo.findings()) == [("b.txt", 1), ("docs/a.txt", 2)]


def test_adopt_then_prune(repo, make_token):
    repo.commit({"a.txt": make_token(), "b.txt": make_token()}, make_token())
    repo.write(".env", "UNTRACKED=1\n")
    assert "Accepted 3" in repo.shield("allow", "--all", "--reason", "adoption").stdout
    assert repo.findings("--range", "HEAD") == []
    repo.git("rm", "-q", "a.txt")
    assert "2 live, 1 to prune" in repo.shield("allowlist").stdout
    assert repo.shield("allowlist", "prune", env=AGENT).returncode == 2
    repo.shield("allowlist", "prune")
    kept = (repo.path / ALLOWLIST).read_text()
    assert "a.txt" not in kept and "b.txt" in kept and "message" in kept


def test_allow_refuses_an_unknown_fingerprint_and_masks_its_reason(guarded, token):
    assert guarded.shield("allow", "0123456789abcdef", "--reason", "x").returncode == 2
    guarded.stage({"a.txt": token})
    guarded.shield("allow", guarded.findings()[0]["fingerprint"].upper(), "--reason", f"it is\n{token}")
    written = (guarded.path / ALLOWLIST).read_text()
    assert "it is ****" in written and token[8:] not in written + guarded.shield("log").stdout


def test_range_honours_exceptions_by_where_they_stand(repo, make_token):
    repo.commit({"README": "x"})
    repo.stage({"a.txt": make_token()})
    allow_staged(repo)
    repo.git("add", ".shield")
    repo.commit({"b.txt": make_token() + PRAGMA})
    assert repo.findings("--range", "HEAD~..HEAD") == []
    assert "exception" in repo.shield("log").stdout
    assert len(repo.findings("--range", "HEAD~..HEAD", "--exceptions", "protected")) == 2
    repo.commit({"a.txt": (repo.path / "a.txt").read_text() + " edited"})
    assert repo.findings("--range", "HEAD~..HEAD", "--exceptions", "protected") == []
    assert len(repo.findings("--range", "HEAD~..HEAD", "--exceptions", "none")) == 1


def test_range_cannot_loosen_the_policy_that_judges_it(repo, token):
    repo.commit({"README": "x"})
    repo.commit({".shield.toml": '[exceptions]\npaths = ["**"]\n', "a.txt": token})
    assert places(repo.findings("--range", "HEAD~..HEAD")) == [("a.txt", 1)]
