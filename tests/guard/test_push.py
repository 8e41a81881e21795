"""Which commits a push sends, through real git and the installed hook."""

import pytest

from tests.support import AGENT, Repo

BLOCKED = "shield: push blocked"


def test_secret_added_then_removed_names_the_commit_to_rewrite(guarded, token):
    leak = guarded.commit({"a.txt": token})
    guarded.commit({"a.txt": "gone"})
    done = guarded.try_push()
    assert done.returncode != 0 and f"rewrite commit {leak[:12]}" in done.stderr
    assert "Rotate" in done.stderr and token[8:] not in done.stderr
    assert guarded.try_push("--no-verify", "origin", "main").returncode == 0


def test_agent_is_offered_no_bypass(guarded, token):
    guarded.commit({"a.txt": token})
    said = guarded.try_push(env=AGENT).stderr
    assert BLOCKED in said and "no-verify" not in said and "shield allow" not in said


def test_only_what_the_remote_lacks_is_scanned(guarded, token):
    guarded.commit({"a.txt": token})
    guarded.try_push("--no-verify", "origin", "main")
    guarded.commit({"b.txt": "fine"})
    assert guarded.try_push("origin", "HEAD:refs/heads/new").returncode == 0
    assert (
        guarded.try_push(
            guarded.git("remote", "get-url", "origin").stdout.strip(), "HEAD:refs/heads/x"
        ).returncode
        == 0
    )
    guarded.add_remote("second")
    assert BLOCKED in guarded.try_push("second", "main").stderr


@pytest.mark.parametrize("change", ["rewound", "another repository"])
def test_tracking_ref_that_is_out_of_date_vouches_for_nothing(guarded, token, change):
    guarded.commit({"a.txt": token})
    guarded.try_push("--no-verify", "origin", "main")
    guarded.git("remote", "set-head", "origin", "main")
    if change == "rewound":
        Repo(guarded.path.with_name("repo-origin.git")).git("update-ref", "refs/heads/main", "main~")
    else:
        guarded.git("remote", "set-url", "origin", guarded.add_remote("second").path)
    assert BLOCKED in guarded.try_push().stderr


def test_oldest_of_many_commits(guarded, token):
    leak = guarded.commit({"a.txt": token})
    for number in range(70):
        guarded.git("-c", "core.hooksPath=/dev/null", "commit", "--allow-empty", "-qm", str(number))
    assert leak[:12] in guarded.try_push().stderr


@pytest.mark.parametrize("refs", [["a", "b", "c"], ["light"], ["annotated"], ["b:refs/heads/x"]])
def test_every_ref_is_read(guarded, token, refs):
    for branch in "acb":
        guarded.git("checkout", "-qb", branch, "main")
        guarded.commit({"f.txt": token if branch == "b" else branch})
    guarded.git("tag", "light")
    guarded.git("tag", "-am", "release", "annotated")
    assert BLOCKED in guarded.try_push("origin", *refs).stderr
    assert guarded.try_push("origin", "a", "c").returncode == 0
    assert guarded.try_push("origin", ":a").returncode == 0


def test_force_push_and_unfetched_remote_tip(guarded, token):
    other = guarded.clone("other")
    other.commit({"theirs.txt": "x"})
    other.git("push", "-q", guarded.git("remote", "get-url", "origin").stdout.strip(), "main")
    guarded.commit({"a.txt": token})
    assert BLOCKED in guarded.try_push("--force", "origin", "main").stderr
    guarded.git("reset", "-q", "--hard", "HEAD~")
    guarded.commit({"a.txt": "fine"})
    assert guarded.try_push("--force", "origin", "main").returncode == 0


def test_secret_typed_into_a_merge(guarded, token):
    guarded.git("checkout", "-qb", "side")
    guarded.commit({"README": "theirs\n"})
    guarded.git("checkout", "-q", "main")
    guarded.commit({"README": "ours\n"})
    guarded.git("merge", "side", check=False)
    merge = guarded.commit({"README": f"ours\n{token}\n"})
    assert f"README:2 in commit {merge[:12]}" in guarded.try_push().stderr


def test_commit_message(guarded, token):
    guarded.commit({"a.txt": "fine"}, f"Subject\n\nUse {token} for now")
    said = guarded.try_push().stderr
    assert "<commit message>:3" in said and token[8:] not in said


def test_author_address(guarded, token):
    guarded.git("commit", "--allow-empty", "-m", "x", env={"GIT_AUTHOR_EMAIL": f"{token}@example.com"})
    assert "message" in guarded.try_push().stderr


def test_tag_message_even_behind_another_tag(guarded, token):
    guarded.git("tag", "-am", token, "inner")
    guarded.git("tag", "-am", "fine", "outer", "inner")
    said = guarded.try_push("origin", "outer").stderr
    assert "<tag message>" in said and "git tag -d" in said


@pytest.mark.parametrize("name", ["HEAD:a.txt", "HEAD^{tree}"])
def test_tag_of_a_blob_or_a_tree(guarded, token, name):
    guarded.commit({"a.txt": token})
    guarded.git("tag", "odd", name)
    assert BLOCKED in guarded.try_push("origin", "odd").stderr


def test_nothing_to_push(guarded):
    assert guarded.try_push().returncode == 0


def test_shallow_clone(guarded, token):
    guarded.commit({"old.txt": token})
    guarded.commit({"b.txt": "b"})
    shallow = guarded.clone("shallow", "--depth=1").install()
    assert shallow.try_commit({"c.txt": "c"}).returncode == 0
    assert shallow.try_push("origin", "HEAD:refs/heads/x").returncode == 0
    assert shallow.findings("--range", "HEAD~..HEAD") == []
    done = shallow.shield("scan", "--range", "HEAD~3..HEAD")
    assert done.returncode == 2 and "--unshallow" in done.stderr


def test_whole_history_of_a_shallow_clone_is_not_called_clean(repo):
    repo.commit({"a.txt": "a"})
    repo.commit({"b.txt": "b"})
    done = repo.clone("shallow", "--depth=1").shield("scan", "--range", "HEAD")
    assert done.returncode == 2 and "--unshallow" in done.stdout


@pytest.mark.parametrize("revisions", ["nothing..HEAD", "1" * 40 + "..HEAD", "1" * 40, "--output=x"])
def test_range_that_is_not_there_is_an_error(repo, revisions):
    repo.commit({"a.txt": "a"})
    done = repo.shield("scan", f"--range={revisions}")
    assert done.returncode == 2 and "Traceback" not in done.stderr
