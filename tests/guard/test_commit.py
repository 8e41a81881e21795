"""Which lines a commit adds, through real git and the installed hooks."""

import shutil

import pytest

from tests.support import AGENT, Repo, git_version, places

BLOCKED = "shield: commit blocked"


def test_first_commit_is_blocked_and_stays_staged(repo, token):
    repo.install()
    done = repo.try_commit({"app.py": f"import os\ntoken = '{token}'\n"})
    assert done.returncode != 0
    assert BLOCKED in done.stderr and "app.py:2" in done.stderr and "github-pat" in done.stderr
    assert token[8:] not in done.stdout + done.stderr and "\x1b" not in done.stderr
    assert repo.git("diff", "--cached", "--name-only").stdout == "app.py\n"
    assert repo.try_commit({"app.py": "import os\n"}).returncode == 0


@pytest.mark.parametrize("form", [["-a"], ["README"], ["-a", "--amend"]])
def test_every_form_of_commit_is_read(guarded, token, form):
    guarded.write("README", f"hello\n{token}\n")
    assert "README:2" in guarded.try_commit(None, *form).stderr
    guarded.write("README", "hello\nagain\n")
    assert guarded.try_commit(None, *form).returncode == 0


def test_the_index_counts_and_the_work_tree_does_not(repo, token):
    repo.stage({"staged.txt": token, "clean.txt": "fine"})
    repo.write("staged.txt", "cleaned")
    repo.write("clean.txt", token)
    repo.write("intended.txt", token)
    repo.git("add", "-N", "intended.txt")
    assert places(repo.findings()) == [("staged.txt", 1)]


def test_linked_worktree(guarded, token):
    guarded.git("worktree", "add", "-q", "../linked")
    linked = Repo(guarded.path.parent / "linked")
    assert BLOCKED in linked.try_commit({"a.txt": token}).stderr
    assert linked.try_commit({"a.txt": "fine"}).returncode == 0


def test_scan_from_a_subfolder_reads_the_whole_index(repo, token):
    repo.stage({"a.txt": token, "sub/b.txt": "fine"})
    assert places(Repo(repo.path / "sub").findings()) == [("a.txt", 1)]


def test_old_removed_and_moved_lines_pass(repo, make_token):
    first, second, third = (f"key = '{make_token()}'\n" for _ in range(3))
    filler = "".join(f"line {number}\n" for number in range(300))
    repo.commit({"a.py": first + filler + second, "b.py": third, "c.py": "x\n"})
    repo.stage({"a.py": "top\n" + filler + "    " + first, "b.py": "", "c.py": "x\n" + third})
    assert repo.findings() == []


@pytest.mark.parametrize("convert", [lambda t: t.replace("\n", "\r\n"), str.rstrip, lambda t: "\ufeff" + t])
def test_line_ending_changes_pass(repo, token, convert):
    repo.commit({"a.txt": f"{token}\nmiddle\n{token}\n"})
    repo.stage({"a.txt": convert(f"{token}\nmiddle\n{token}\n")})
    assert repo.findings() == []


def test_moved_file_reports_only_what_it_gains(repo, make_token):
    old = f"a\n{make_token()}\n"
    repo.commit({"old.txt": old})
    repo.git("mv", "old.txt", "new.txt")
    assert repo.findings() == []
    repo.stage({"new.txt": old + make_token()})
    assert places(repo.findings()) == [("new.txt", 3)]


def test_a_copied_line_is_added_where_the_copy_is(repo, token):
    repo.commit({"a.txt": f"one\ntwo\n{token}\nthree\n"})
    repo.stage({"a.txt": f"{token}\none\ntwo\n{token}\nthree\n", "b.txt": token})
    assert places(repo.findings()) == [("a.txt", 1), ("b.txt", 1)]


def test_key_counts_if_any_of_its_lines_is_added(repo, make_token):
    from random import Random

    from shield.detect.examples import expand

    key, other = (expand("{{pem:rsa}}", Random(seed)).splitlines() for seed in (1, 2))
    repo.commit({"notes.txt": "\n".join(["intro", *key, "outro"])})
    repo.stage({"notes.txt": "\n".join(["changed", *key, "changed", *other])})
    assert places(repo.findings()) == [("notes.txt", len(key) + 3)]
    key[13] = other[13]
    repo.stage({"notes.txt": "\n".join(["intro", *key, "outro"])})
    assert places(repo.findings()) == [("notes.txt", 2)]


def diverge(repo, theirs, ours):
    repo.git("checkout", "-qb", "side")
    commit = repo.commit(theirs)
    repo.git("checkout", "-q", "main")
    repo.commit(ours)
    return commit


def test_merge_counts_only_what_is_new_to_every_parent(guarded, make_token):
    old, typed = make_token(), make_token()
    many = {f"many/{number}.txt": f"{number}\n" for number in range(300)}
    diverge(guarded, {"README": f"{old}\n", ".env": "A=1\n", **many}, {"README": "ours\n"})
    guarded.git("merge", "side", check=False)
    assert "README:3" in guarded.try_commit({"README": f"ours\n{old}\n{typed}\n"}, env=AGENT).stderr
    assert guarded.try_commit({"README": f"ours\n{old}\n"}, env=AGENT).returncode == 0


def test_merge_follows_a_rename_on_one_side(guarded, token):
    body = "".join(f"line {number}\n" for number in range(40))
    guarded.commit({"f.txt": body})
    guarded.git("checkout", "-qb", "side")
    guarded.commit({"f.txt": body + token + "\n"})
    guarded.git("checkout", "-q", "main")
    guarded.git("mv", "f.txt", "g.txt")
    guarded.commit({"g.txt": "top\n" + body})
    guarded.git("merge", "side", env=AGENT)
    assert [finding["path"] for finding in guarded.findings("--range", "HEAD")] == ["f.txt"]


@pytest.mark.parametrize("replay", [["cherry-pick", "side"], ["rebase", "main", "side"]])
def test_replay_is_not_stopped_for_what_the_commit_held(guarded, token, replay):
    diverge(guarded, {"a.txt": token, ".env": "A=1\n"}, {"b.txt": "b"})
    assert "shield" not in guarded.git(*replay, env=AGENT).stderr
    assert token in guarded.git("show", "HEAD:a.txt").stdout


def test_fixup_is_a_replay_too(guarded, token):
    guarded.commit({"a.txt": "a\n"}, "base")
    guarded.commit({"b.txt": "b\n"}, "between")
    guarded.commit({"a.txt": token}, "fixup! base")
    guarded.git("rebase", "-i", "--autosquash", "HEAD~3", env=AGENT)
    assert token in guarded.git("show", "HEAD~:a.txt").stdout


@pytest.mark.parametrize("env", [AGENT, {}])
def test_what_is_typed_into_a_rebase_conflict_is_stopped(guarded, make_token, env):
    held = make_token()
    diverge(guarded, {"README": f"{held}\n"}, {"README": "ours\n"})
    guarded.git("rebase", "main", "side", check=False)
    guarded.stage({"README": f"{held}\n{make_token()}\n"})
    done = guarded.git("rebase", "--continue", env=env, check=False)
    assert done.returncode != 0 and "README:2" in done.stderr and "README:1" not in done.stderr
    guarded.stage({"README": f"{held}\nours\n"})
    guarded.git("rebase", "--continue", env=env)


def test_no_setting_hides_content(repo, token):
    repo.commit({".gitattributes": "*.cfg -diff\n*.txt diff=noisy\n", "b.txt": "old\n"})
    settings = {
        "diff.noisy.textconv": "echo warning >&2; true",
        "diff.external": "true",
        "color.ui": "always",
        "diff.noprefix": "true",
        "diff.relative": "true",
        "core.abbrev": "5",
        "log.showRoot": "false",
    }
    for key, value in settings.items():
        repo.git("config", key, value)
    repo.stage({"a.cfg": token, "b.txt": f"old\n{token}"})
    assert places(repo.findings()) == [("a.cfg", 1), ("b.txt", 2)]


def test_replace_refs_do_not_hide_content(repo, token):
    repo.stage({"a.txt": token, "b.txt": "harmless"})
    repo.git("replace", *repo.git("rev-parse", ":a.txt", ":b.txt").stdout.split())
    assert places(repo.findings()) == [("a.txt", 1)]


@pytest.mark.parametrize("name", ["résumé 2.txt", "a\nb.txt", '-"q".txt', ":(top)x", "tab\there"])
def test_odd_names(repo, token, name):
    repo.stage({name: token})
    assert places(repo.findings()) == [(name, 1)]
    assert ascii(name)[1:-1].replace("\\xe9", "é") in repo.shield("scan").stdout


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-8-sig"])
def test_wide_text(repo, token, encoding):
    text = f"first line\r\ntoken = {token}\r\n"
    repo.stage({"a.txt": text.encode(encoding)})
    assert places(repo.findings()) == [("a.txt", 2)]
    repo.commit()
    repo.stage({"a.txt": ("new line\r\n" + text).encode(encoding)})
    assert repo.findings() == []


def test_nul_bytes_and_huge_lines(repo, token):
    repo.stage({"a.bin": b"\0" + token.encode(), "b.txt": (" " * 900 + "\n") * 500 + "a" * 2**20 + token})
    assert places(repo.findings()) == [("a.bin", 1), ("b.txt", 501)]


def test_file_too_large_to_hold_is_streamed(repo, make_token):
    filler = b"an ordinary line of text, forty bytes.\n" * 400_000
    old = filler + make_token().encode() + b"\n"
    repo.commit({"big.log": old})
    repo.stage({"big.log": old + make_token().encode(), "z.txt": make_token()})
    assert places(repo.findings()) == [("big.log", 400_002), ("z.txt", 1)]


def test_secret_in_a_file_name_is_found_and_masked(repo, token):
    repo.stage({f"{token}.txt": "nothing"})
    done = repo.shield("scan")
    assert done.returncode == 1 and token[8:] not in done.stdout


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_lfs_object_is_scanned_or_named(repo, token):
    repo.git("lfs", "install", "--local", "--skip-repo")
    repo.stage(
        {".gitattributes": "*.xml filter=lfs -text\n", "a.xml": f"<a>\n{token}\n</a>", "b.xml": "<b/>"}
    )
    assert places(repo.findings()) == [("a.xml", 2)]
    shutil.rmtree(repo.path / ".git/lfs/objects")
    assert {(found["rule"], found["level"]) for found in repo.findings()} == {("not-scanned", "warn")}


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_repository_formats(tmp_path, token, option):
    if "reftable" in option and git_version() < (2, 45):
        pytest.skip("needs git 2.45")
    repo = Repo.create(tmp_path / "repo", option).install()
    repo.add_remote("origin", option)
    assert BLOCKED in repo.try_commit({"a.txt": token}).stderr
    assert repo.try_commit({"a.txt": "fine"}).returncode == 0
    assert repo.try_push().returncode == 0
    diverge(repo, {"b.txt": token}, {"c.txt": "c"})
    repo.git("cherry-pick", "side", env=AGENT)
    assert "push blocked" in repo.try_push().stderr


@pytest.mark.parametrize(
    "setup", [["update-index", "--split-index"], ["sparse-checkout", "set", "--cone", "--sparse-index", "in"]]
)
def test_split_and_sparse_indexes(repo, token, setup):
    repo.commit({"in/a.txt": "a", "out/b.txt": token})
    repo.git(*setup)
    repo.stage({"in/c.txt": token})
    assert places(repo.findings()) == [("in/c.txt", 1)]


def test_partial_clone_fetches_nothing_and_names_what_it_lacks(repo, token):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({"big.txt": "x\n" * 5000})
    repo.commit({"big.txt": "small\n"})
    clone = repo.clone("partial", "--filter=blob:limit=1k").install()
    packs = set((clone.path / ".git/objects/pack").iterdir())
    assert clone.try_commit({"new.txt": "fine"}).returncode == 0
    done = clone.shield("scan", "--range", "HEAD")
    assert done.returncode == 2 and "big.txt" in done.stdout
    assert set((clone.path / ".git/objects/pack").iterdir()) == packs


@pytest.mark.parametrize("path", [".env", "svc/my app/.env", "deploy/secrets/db.json"])
def test_sensitive_path_blocks_when_added(repo, token, path):
    repo.stage({path: f"A=1\nB={token}\n"})
    assert places(repo.findings()) == [(path, None), (path, 2)]
    repo.commit()
    repo.stage({path: f"A=2\nB={token}\n"})
    assert repo.findings() == []
    repo.git("rm", "-qf", path)
    assert repo.findings() == []


def test_renaming_to_a_sensitive_path_blocks_but_moving_one_passes(repo):
    repo.commit({"settings.txt": "A=1\n", "old/.env": "B=2\n"})
    repo.git("mv", "settings.txt", ".env")
    repo.git("mv", "old", "new")
    assert places(repo.findings()) == [(".env", None)]


def test_template_is_judged_on_content(repo, token):
    repo.stage({".env.example": "SESSION_SECRET=put_your_secret_here\n"})
    assert repo.findings() == []
    repo.stage({".env.example": f"A={token}\n"})
    assert places(repo.findings()) == [(".env.example", 1)]


def test_marker_written_back_in_place_of_a_value_warns(repo):
    repo.stage({"config.yml": "password: " + "[REDACTED:DB_PASSWORD]\n"})
    assert [(found["rule"], found["level"]) for found in repo.findings()] == [("redaction-marker", "warn")]
