from shield.gate.call import ALLOW, DENY
from tests.support import write_user_policy


def test_the_parent_and_home_are_outside_even_under_the_temporary_folder(judge, project, tmp_path, home):
    env = {"TMPDIR": str(tmp_path.parent)}
    assert judge(f"touch {tmp_path}/a", env=env).action == DENY
    assert judge(f"touch {home}/a", env=env).action == DENY
    assert judge(f"touch {tmp_path.parent}/a", env=env).action == ALLOW
    assert judge(f"rm -rf {tmp_path.parent}", env=env).action == DENY


def test_a_temporary_folder_inside_the_parent_is_writable(judge, tmp_path):
    assert judge("touch $TMPDIR/a", env={"TMPDIR": str(tmp_path / "tmp")}).action == ALLOW


def test_work_trees_are_one_workspace_with_one_guard(judge, project, tmp_path):
    project.git("worktree", "add", "-q", "../linked")
    assert judge("touch ../linked/a").action == ALLOW
    assert judge("touch ../repo/a", cwd=tmp_path / "linked").action == ALLOW
    assert judge("rm ../repo/.git/hooks/pre-commit", cwd=tmp_path / "linked").cause == "self-protect"
    assert judge("echo 'gitdir: x' > .git", cwd=tmp_path / "linked").cause == "self-protect"


def test_only_the_user_adds_folders(judge, project, tmp_path):
    policy = f'[gate]\nwritable = ["{tmp_path}/extra"]\n'
    project.write(".shield.toml", policy)
    assert judge("touch ../extra/a").action == DENY
    write_user_policy(policy)
    assert judge("touch ../extra/a").action == ALLOW
    assert judge("touch ../extra-not/a").action == DENY


def test_the_runtimes_scratch_space_is_writable(judge, home):
    assert judge("touch ~/.claude/plans/a.md", scratch=[str(home / ".claude/plans")]).action == ALLOW


def test_the_workspace_does_not_follow_the_shells_folder(judge, project, tmp_path):
    assert judge("touch a", cwd=tmp_path, workspace=str(project.path)).action == DENY


def test_the_configured_hooks_folder_is_protected(judge, project):
    assert judge("touch tools/hooks/pre-commit").action == ALLOW
    project.git("config", "core.hooksPath", "tools/hooks")
    assert judge("touch tools/hooks/pre-commit").cause == "self-protect"


def test_a_copied_folder_cannot_bring_new_guard_files(judge, project):
    project.write("kit/.shield.toml", "")
    assert judge("cp -r kit/. .").cause == "self-protect"
    assert judge("cp -r src/. .").action == ALLOW


def test_climbing_into_the_parent_is_denied_even_if_that_is_the_temporary_folder(judge, project):
    env = {"TMPDIR": str(project.path.parent)}
    assert judge("touch ../x", env=env).cause.startswith("outside-workspace")
    assert judge('touch "$TMPDIR/x" src/../y', env=env).action != "deny"


def test_clearing_untracked_files_waits_for_a_person_if_the_hook_is_among_them(judge, project):
    project.install("--agent", "claude")
    sweeping = ("git clean -fd", "git stash -u", "git stash push --all -m x", "git clean -fdx -e .env")
    for command in sweeping:
        decision = judge(command, has_prompts=True)
        assert (decision.action, decision.cause) == ("ask", "self-protect"), command
    for command in ("git clean -f", "git clean -fd src", "git clean -fd -e .claude", "git stash"):
        assert judge(command, has_prompts=True).action == "none", command
    project.commit({".claude/settings.json": (project.path / ".claude/settings.json").read_text()})
    assert [judge(command, has_prompts=True).action for command in sweeping] == ["none"] * 4
