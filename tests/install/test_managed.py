"""The organisation's layer and `--managed`, with /etc replaced in a private mount namespace."""

import shutil

import pytest

from tests.support import run


@pytest.fixture
def machine(tmp_path, repo):
    """Runs a shell script on a machine whose /etc starts nearly empty, and lasts for the test."""
    etc = tmp_path / "etc"
    etc.mkdir()
    sandbox = ["bwrap", "--dev-bind", "/", "/", "--bind", etc, "/etc", "--chdir", repo.path]
    if not shutil.which("bwrap") or run([*sandbox, "true"]).returncode:
        pytest.skip("needs bubblewrap")
    env = {"GIT_CONFIG_SYSTEM": "/etc/gitconfig", "GIT_CONFIG_NOSYSTEM": "0"}

    def shell(script):
        return run([*sandbox, "sh", "-c", script], env=env)

    shell.etc = etc
    return shell


def organisation_policy(machine, text):
    (machine.etc / "shield").mkdir(exist_ok=True)
    (machine.etc / "shield/policy.toml").write_text(text)


def test_managed_install_guards_every_repository_and_runtime(machine, repo, token):
    assert machine("shield install --managed").returncode == 0
    assert (machine.etc / "claude-code").is_dir()
    repo.stage({"a.txt": token})
    assert "commit blocked" in machine("git commit -m x").stderr
    assert machine("shield uninstall --managed").returncode == 0
    assert not [path for path in machine.etc.rglob("*") if path.is_file()]
    assert machine("git commit -m x").returncode == 0


def test_lower_layers_and_variables_cannot_loosen_it(machine, repo, token):
    organisation_policy(machine, '[scan]\nenforce = "everyone"\n[exceptions]\nmanual_override = false\n')
    repo.install().stage({"a.txt": token})
    repo.write(
        ".shield.toml",
        '[scan]\nenforce = "agents"\ndisabled_rules = ["github-pat"]\n[exceptions]\nmanual_override = true\n',
    )
    assert (
        "commit blocked" in machine("XDG_CONFIG_DIRS=/none XDG_CONFIG_HOME=/none git commit -n -m x").stderr
    )
    shown = machine("shield policy").stdout
    assert (
        'scan.enforce = "everyone"  # organisation (/etc/shield/policy.toml); overrules repository' in shown
    )


def test_broken_organisation_policy_blocks_even_an_override(machine, repo):
    repo.install().stage({"a.txt": "fine"})
    organisation_policy(machine, "[scan]\nenforce = everyone\n")
    done = machine("git commit --no-verify -m x")
    assert done.returncode != 0 and "/etc/shield/policy.toml:2" in done.stderr
