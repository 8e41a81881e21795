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
