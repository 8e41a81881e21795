"""Real installs, away from the checkout."""

import os
import shutil
import site
import sys
from pathlib import Path

import pytest

from tests.support import Repo, run

ROOT = Path(__file__).parent.parent


@pytest.fixture
def source(tmp_path):
    """What is in the work tree, as a repository of its own."""
    copy = Repo.create(tmp_path / "source")
    for name in ("shield", "rules", "hooks"):
        shutil.copytree(ROOT / name, copy.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, copy.path)
    copy.git("add", "-A")
    copy.commit()
    return copy


def test_install_from_git_guards_a_repository(source, repo, tmp_path, token):
    environment = tmp_path / "it's an env"
    assert run([sys.executable, "-m", "venv", "--without-pip", environment]).returncode == 0
    python = environment / "bin/python"
    packages = Path(run([python, "-c", "import site; print(site.getsitepackages()[0])"]).stdout.strip())
    # The dependencies are borrowed, so that the test needs no index. Shield itself comes from its wheel.
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    pip = [
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--ignore-installed",
    ]
    done = run([*pip, f"git+{source.path.as_uri()}"], tmp_path)
    assert done.returncode == 0, done.stderr
    shutil.rmtree(source.path)
    assert run([environment / "bin/shield", "install"], repo.path).returncode == 0
    assert str(ROOT / "hooks") not in (repo.path / ".git/hooks/pre-commit").read_text()
    assert "commit blocked" in repo.try_commit({"a.txt": token}).stderr
    assert repo.try_commit({"a.txt": "fine"}).returncode == 0


def test_pre_commit_framework_runs_the_published_hooks(source, repo, token):
    manifest = source.path / ".pre-commit-hooks.yaml"
    assert run([sys.executable, "-m", "pre_commit", "validate-manifest", manifest]).returncode == 0
    # `system` uses the Shield under test, where `python` would fetch its dependencies again.
    revision = source.commit(
        {manifest.name: manifest.read_text().replace("language: python", "language: system")}
    )
    config = (
        f"repos:\n- repo: {source.path}\n  rev: {revision}\n  hooks: [{{id: shield}}, {{id: shield-push}}]\n"
    )
    repo.commit({".pre-commit-config.yaml": config})
    repo.add_remote()
    run([sys.executable, "-m", "pre_commit", "install", "-t", "pre-commit", "-t", "pre-push"], repo.path)
    assert repo.try_push().returncode == 0
    assert "commit blocked" in repo.try_commit({"a.txt": token}).stderr
    repo.commit()
    assert "push blocked" in repo.try_push().stdout


def test_clean_commit_imports_nothing_heavy(guarded):
    guarded.try_commit({"a.py": "print('warm')\n"})
    guarded.stage({"b.py": "print('hello')\n"})
    from shield.install.launcher import command

    python, *rest = command("hook", "pre-commit")
    done = run([python, "-X", "importtime", *rest], guarded.path)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "shield.detect.engine" in imported
    assert not imported & {
        "re",
        "typing",
        "json",
        "subprocess",
        "click",
        "pygit2",
        "detect_secrets",
        "tomllib",
    }


def test_every_command_has_examples_and_completes():
    from shield.cli.main import group

    names = group.list_commands(None)
    assert [name for name in names if "shield " + name not in group.get_command(None, name).help] == []
    env = {"_SHIELD_COMPLETE": "bash_complete", "COMP_WORDS": "shield sc", "COMP_CWORD": "1"}
    assert "scan" in run([os.path.join(os.path.dirname(sys.executable), "shield")], env=env).stdout
