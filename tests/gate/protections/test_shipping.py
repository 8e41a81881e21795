import pytest

from shield.gate.call import ALLOW, DENY


@pytest.fixture
def pushed(project):
    project.add_remote()
    project.git("push", "-q", "-u", "origin", "main")
    return project


def test_a_staged_secret_is_not_committed(judge, project, token):
    project.stage({"a.py": f'KEY = "{token}"\n'})
    decision = judge("git commit -m x")
    assert (decision.action, decision.cause) == (DENY, "secret-commit")
    assert "a.py:1" in decision.reason and token not in decision.reason
    assert judge(f"cd /; git -C {project.path} commit -m x").cause == "secret-commit"


def test_what_the_line_stages_is_scanned_and_nothing_else(judge, project, token):
    project.write("src/new.py", f'KEY = "{token}"\n')
    for staging in ("git add .", "git add -A", "cd src && git add new.py", "git add '*.py'", "git add $(ls)"):
        assert judge(f"{staging} && git commit -m x").cause == "secret-commit", staging
    for command in (
        "git commit -am x",
        "git add README.md && git commit -m x",
        "git add -u; git commit -m x",
    ):
        assert judge(command).cleared == ["secret-commit"], command
    assert not project.git("diff", "--cached", "--name-only").stdout


def test_commit_all_and_commit_paths_take_the_work_tree(judge, project, token):
    project.write("README.md", f"{token}\n")
    assert judge("git commit -am x").action == DENY
    assert judge("git commit README.md -m x").action == DENY
    assert judge("git commit -m x").action == ALLOW
    assert judge("echo clean > README.md && git commit -am x").action == ALLOW


def test_a_secret_that_the_line_moves_and_stages_is_found(judge, project, token):
    project.write("a.txt", f"{token}\n")
    assert judge("cp a.txt b.txt && git add b.txt && git commit -m x").cause == "secret-commit"


def test_the_first_commit_of_a_new_repository_is_scanned(judge, tmp_path, token):
    folder = tmp_path / "new"
    folder.mkdir()
    (folder / "a.txt").write_text("clean\n")
    assert judge("git init && git add . && git commit -m x", cwd=folder).action == ALLOW
    (folder / "a.txt").write_text(f"{token}\n")
    assert judge("git init && git add . && git commit -m x", cwd=folder).cause == "secret-commit"


def test_a_commit_that_cannot_be_located_is_denied(judge):
    assert judge('cd "$ELSEWHERE" && git commit -m x').cause == "unreadable"
    assert judge("GIT_INDEX_FILE=other git commit -m x").cause == "unreadable"


def test_the_repositorys_programs_are_not_run(judge, project):
    project.commit({".gitattributes": "* filter=mark\n"})
    for key in ("filter.mark.clean", "core.fsmonitor", "diff.external"):
        project.git("config", key, "touch ran; cat")
    project.write("README.md", "HELLO\n")
    assert judge("git add -A && git commit -m x").action == ALLOW
    assert not (project.path / "ran").exists()


def test_a_push_is_scanned_for_what_it_sends(judge, pushed, token):
    pushed.git("checkout", "-q", "-b", "leaky")
    pushed.commit({"a.txt": f"{token}\n"})
    pushed.commit({"a.txt": "clean\n"})
    assert judge("git push").cause == "secret-push"
    pushed.git("checkout", "-q", "main")
    leaking = [
        "git push origin leaky",
        "git push origin +leaky:main",
        "git push --all",
        "git push origin 'refs/heads/*'",
        "git checkout leaky && git push origin HEAD",
        "git merge leaky && git push",
        "git branch other leaky && git push origin other",
    ]
    clean = ["git push", "git push origin main", "git push origin :leaky", "git push --delete origin leaky"]
    assert [command for command in leaking + clean if judge(command).cause == "secret-push"] == leaking


def test_a_file_counts_as_it_is_when_the_line_stages_it(judge, project, token):
    project.write("lib/a.py", f'KEY = "{token}"\n')
    for clean in ("rm lib/a.py", "rm -r lib", "echo x > lib/a.py", "echo lib/ >> .gitignore"):
        assert judge(f"{clean} && git add -A && git commit -m x").action != DENY, clean
        assert judge(f"git add -A && {clean} && git commit -m x").cause == "secret-commit", clean
        assert judge(f"true || {clean}; git add -A; git commit -m x").cause == "secret-commit", clean
    assert judge("mv lib pkg && git add -A && git commit -m x").cause == "secret-commit"


def test_a_new_repository_honours_the_ignore_file_that_the_line_writes(judge, tmp_path, token):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/.env").write_text(f"KEY={token}\n")
    line = "git init && echo {} > .gitignore && git add . && git commit -m x"
    assert judge(line.format(".env"), cwd=tmp_path / "new").action != DENY
    assert judge(line.format("dist"), cwd=tmp_path / "new").cause == "secret-commit"


def test_a_stash_is_scanned_before_the_same_line_pushes_it(judge, pushed, token):
    pushed.write("README.md", f"{token}\n")
    pushed.git("stash")
    assert judge("git stash pop && git commit -am x && git push").cause == "secret-push"
    assert judge("git stash && git pull && git stash pop && git push").action != DENY


def test_what_the_line_takes_from_another_branch_is_scanned_before_a_push(judge, pushed, token):
    pushed.git("switch", "-qc", "leak")
    pushed.commit({"a.py": f'KEY = "{token}"\n'})
    pushed.git("switch", "-q", "main")
    for taking in ("git pull . leak", "git checkout leak -- a.py", "git restore -s leak a.py"):
        assert judge(f"{taking} && git commit -am x && git push").cause == "secret-push", taking
    assert judge('git push origin "$BRANCH"').cause == "secret-push"
    for asking in ("branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD"):
        assert judge(f'git push -u origin "$(git {asking})"').action != DENY, asking
