import shutil
import socket
import sys

import pytest

from shield.errors import ShieldError
from shield.gate.sandbox import confined
from shield.policy.load import load_policy
from tests.support import Repo, shield, write_user_policy

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")


def sandboxed(repo, script, *options, env=None):
    return repo.shield("run", "--sandbox", *options, "--", "sh", "-c", script, env=env)


def succeeding(repo, scripts, *options, env=None):
    """Those of the scripts that succeed, in one sandbox."""
    lines = [f"({script}) >/dev/null 2>&1 && echo {number}" for number, script in enumerate(scripts)]
    done = sandboxed(repo, "\n".join([*lines, "true"]), *options, env=env)
    assert done.returncode == 0, done.stderr
    return [scripts[int(number)] for number in done.stdout.split()]


def test_only_the_workspace_and_listed_folders_are_writable(repo, home, tmp_path):
    (listed := tmp_path / "listed").mkdir()
    write_user_policy(f'[gate]\nwritable = ["{listed}"]')
    (repo.path / "out").symlink_to(home)
    allowed = ["touch a", f"touch {listed}/a", "touch /tmp/private && mktemp"]
    refused = ["touch ../a", "touch ~/a", "touch out/a", "mount -o remount,rw,bind ~ && touch ~/a"]
    assert succeeding(repo, allowed + refused) == allowed
    assert (repo.path / "a").exists() and (listed / "a").exists() and not (home / "a").exists()


def test_sensitive_files_are_hidden_and_unharmed(repo, home, token):
    names = [".env", "svc/my app/.env.local", "../other/.env", "named.txt", "listed.txt"]
    names += [f"{home}/{name}" for name in (".ssh/id_work", ".aws/credentials", "src/app/.env")]
    files = [repo.write(name, f"KEY={token}\n") for name in names]
    repo.write(".env.example", "KEY=\n")
    repo.write(".shield.toml", '[scan]\nsensitive_paths = ["listed.txt"]')
    (repo.path / "link").symlink_to(".env")
    attempts = [f"grep -q KEY '{name}'" for name in [*names, "link"]]
    attempts += ["umount .env", "mv .env moved", "ln .env hard && grep -q KEY hard", "echo x > .env"]
    template = "grep -q KEY .env.example"
    assert succeeding(repo, [template, *attempts], "--env-file", "named.txt") == [template]
    assert {file.read_text() for file in files} == {f"KEY={token}\n"}


def test_the_guards_files_are_read_only(repo):
    repo.write(".shield.toml", "")
    repo.shield("install")
    repo.shield("install", "--agent", "claude")
    attempts = [
        "echo x >> .shield.toml",
        "rm .shield.toml",
        "touch .git/hooks/pre-push",
        "git config core.hooksPath /dev/null",
        "mv .git .git2",
        "echo {} > .claude/settings.json",
        "mv .claude .claude2",
    ]
    assert succeeding(repo, ["cat .shield.toml", *attempts]) == ["cat .shield.toml"]


def test_a_guards_file_that_the_command_creates_is_set_aside(repo):
    done = sandboxed(repo, "echo x > .shield.toml; exit 7")
    assert done.returncode == 7 and "may not create" in done.stderr
    assert not (repo.path / ".shield.toml").exists()
    assert [path.read_text() for path in repo.path.glob(".shield.toml.*.rejected")] == ["x\n"]


def test_git_and_its_guard_work_inside_a_linked_work_tree(repo, tmp_path, token):
    repo.commit()
    repo.shield("install")
    repo.git("worktree", "add", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.write(".env", f"KEY={token}\n")
    linked.write("a.py", "print(1)\n")
    linked.write("b.py", f'key = "{token}"\n')
    clean, leak = (f"git add {name} && git commit -m {name}" for name in ("a.py", "b.py"))
    assert succeeding(linked, [clean, leak, "echo x > .git"]) == [clean]
    assert linked.git("log", "-1", "--format=%s").stdout == "a.py\n"


def test_secret_variables_are_dropped(repo, token):
    write_user_policy('[redact]\nenv = ["LISTED_*"]')
    secret = {"MY_TOKEN": "short", "PLAIN": token, "LISTED_A": "1", "NAMED": "value", "SSH_AUTH_SOCK": "/x"}
    secret["DATABASE_URL"] = "postgres://app:" + "sunshine1" + "@db.internal/app"
    tests = [f"printenv {name}" for name in ("EDITOR", *secret)]
    assert succeeding(repo, tests, "--env", "NAMED", env=secret | {"EDITOR": "vi"}) == ["printenv EDITOR"]


def test_the_network_is_off_unless_allowed_and_sockets_are_hidden(repo, home):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as local:
        local.bind(str(home / "s"))
        local.listen()
        connect = f'{sys.executable} -IS -c "from socket import *; socket({{}}).connect({{!r}})"'
        attempts = [connect.format("AF_INET", tcp.getsockname()), connect.format("AF_UNIX", str(home / "s"))]
        assert succeeding(repo, attempts) == []
        assert succeeding(repo, attempts, "--allow-network") == attempts[:1]


def test_the_home_folder_is_no_workspace(home):
    done = shield("run", "--sandbox", "--", "true", cwd=home)
    assert done.returncode == 2 and "project's folder" in done.stderr


def test_it_refuses_where_it_cannot_confine(repo, tmp_path, monkeypatch):
    def refusal(path):
        with pytest.raises(ShieldError) as raised:
            confined(["true"], load_policy(None), str(repo.path), {"PATH": str(path)}).__enter__()
        return str(raised.value)

    for folder in (repo.path, tmp_path):
        repo.write(folder / "bwrap", "#!/bin/sh\necho no user namespaces >&2; exit 1").chmod(0o755)
    assert "not on PATH" in refusal(repo.path)
    assert "cannot start: no user namespaces" in refusal(tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "needs Linux" in refusal(tmp_path)
