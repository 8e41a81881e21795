import json
import shutil
import sys
from pathlib import Path

import pytest

from shield import places
from shield.errors import ShieldError
from shield.install import launcher
from shield.install.agents import RUNTIMES, install_agent, jsonc, uninstall_agent
from shield.install.agents.layout import LAYOUTS
from tests.support import run

THEIRS = '{"matcher": "Edit", "hooks": [{"type": "command", "command": "lint"}]}'
SAVED = {
    "empty": "",
    "blank": "\ufeff\r\n",
    "bare": "{}",
    "spaced": "{ \n\n}\n",
    "one line": '{"theme":"dark","url":"http://é"}',
    "empty table": '{\n    "hooks": { }\n}\n',
    "empty events": '{"version": 1, "hooks": {"PreToolUse": [ ], "BeforeTool": [], "preToolUse": [\n]}}',
    "other hooks": f'{{"hooks": {{"PreToolUse": [{THEIRS}], "BeforeTool": [{THEIRS}], "Stop": []}}}}',
    "comments": '// mine\n{\n\t"a": 1, /* one */\n\t"hooks": {\n\t\t// none yet\n\t}, // two\n}\n',
    "windows": '\ufeff{\r\n  "a": [\r\n    1\r\n  ] // one\r\n}\r\n',
}


def settings_path(name, root):
    return Path(root, LAYOUTS[name].project)


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("name", RUNTIMES)
@pytest.mark.parametrize("text", [None, *SAVED.values()], ids=["no file", *SAVED])
def test_install_is_idempotent_and_uninstall_restores_every_byte(tmp_path, name, text):
    path = settings_path(name, tmp_path)
    if text is not None:
        save(path, text)
    before = tree(tmp_path)
    install_agent(name, "project", str(tmp_path))
    installed = path.read_bytes()
    settings = jsonc.parse(installed.decode()).value
    table = settings if name == "droid" else settings["hooks"]
    assert all(
        f" gate {name}" in str(table[event][-1]) for event in LAYOUTS[name].before + LAYOUTS[name].after
    )
    if text and "\r\n  " in text:
        assert installed.count(b"\n") == installed.count(b"\r\n")
    assert LAYOUTS[name].reads_bom or installed.lstrip().startswith((b"{", b"//"))
    outcome = install_agent(name, "project", str(tmp_path))[0]
    is_ignored = b"// " in installed and not LAYOUTS[name].reads_comments
    assert ("not yet in force" if is_ignored else "already gated") in outcome
    assert path.read_bytes() == installed
    assert uninstall_agent(name, "project", str(tmp_path))
    assert tree(tmp_path) == before
    assert uninstall_agent(name, "project", str(tmp_path)) == []


def test_uninstall_keeps_what_changed_since(tmp_path):
    path = settings_path("claude", tmp_path)
    install_agent("claude", "project", str(tmp_path))
    settings = json.loads(path.read_text()) | {"model": "x"}
    settings["hooks"]["PreToolUse"][0]["hooks"].append({"type": "command", "command": "lint"})
    path.write_text(json.dumps(settings))
    uninstall_agent("claude", "project", str(tmp_path))
    kept = {"matcher": "*", "hooks": [{"type": "command", "command": "lint"}]}
    assert json.loads(path.read_text()) == {"hooks": {"PreToolUse": [kept]}, "model": "x"}


def test_uninstall_needs_no_record(tmp_path):
    install_agent("cursor", "project", str(tmp_path))
    shutil.rmtree(places.state_dir())
    uninstall_agent("cursor", "project", str(tmp_path))
    assert tree(tmp_path) == {}


@pytest.mark.parametrize("text", [None, SAVED["empty table"]])
def test_reinstalling_replaces_another_installations_hook(tmp_path, monkeypatch, text):
    path = settings_path("claude", tmp_path)
    if text:
        save(path, text)
    before = tree(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/gone/python")
        install_agent("claude", "project", str(tmp_path))
    install_agent("claude", "project", str(tmp_path))
    assert "/gone/" not in path.read_text() and path.read_text().count(" gate claude") == 3
    uninstall_agent("claude", "project", str(tmp_path))
    assert tree(tmp_path) == before


@pytest.mark.parametrize("text", ['{"a": 1', "[]", '{"hooks": []}', '{"hooks": {"PostToolUse": {}}}'])
def test_broken_settings_are_refused_untouched(tmp_path, text):
    path = save(settings_path("claude", tmp_path), text)
    with pytest.raises(ShieldError, match=r"settings\.json.*nothing was changed"):
        install_agent("claude", "project", str(tmp_path))
    assert path.read_text() == text
    assert uninstall_agent("claude", "project", str(tmp_path)) == []


def test_a_linked_file_stays_linked_and_keeps_its_mode(home, tmp_path, token):
    original = json.dumps({"env": {"GH": token}})
    target = save(tmp_path / "dotfiles/claude.json", original)
    target.chmod(0o600)
    link = home / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to(target)
    install_agent("claude", "user", None)
    assert link.is_symlink() and "gate claude" in target.read_text()
    assert token not in str(tree(places.state_dir()))
    uninstall_agent("claude", "user", None)
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, original, 0o600)


@pytest.mark.parametrize(
    ("name", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/shield.json"),
    ],
)
def test_a_moved_runtime_folder_is_followed(tmp_path, monkeypatch, name, variable, file):
    monkeypatch.setenv(variable, str(tmp_path))
    install_agent(name, "user", None)
    assert f"gate {name}" in (tmp_path / file).read_text()


def test_droids_hooks_in_settings_are_not_shadowed(tmp_path):
    text = f'{{"hooks": {{"PreToolUse": [{THEIRS}]}}}}'
    path = save(tmp_path / ".factory/settings.json", text)
    install_agent("droid", "project", str(tmp_path))
    assert not (tmp_path / ".factory/hooks.json").exists()
    assert len(json.loads(path.read_text())["hooks"]["PreToolUse"]) == 2
    uninstall_agent("droid", "project", str(tmp_path))
    assert path.read_text() == text


@pytest.mark.parametrize("gone", [0, 3], ids=["python", "launcher"])
def test_the_command_denies_if_shield_has_gone(monkeypatch, gone):
    argv = launcher.command("gate", "claude")
    argv[gone] = "/it's $(gone)/launch.py"
    monkeypatch.setattr(launcher, "command", lambda *_: argv)
    done = run(["sh", "-c", LAYOUTS["claude"].command()], input="{}")
    assert (done.returncode, done.stdout) == (2, "")
    assert "denied" in done.stderr and "$(gone)" in done.stderr


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap for a private /etc")
def test_managed_installs_are_readable_by_all_and_undone():
    code = """
import glob, os
from shield.install.agents import RUNTIMES, install_agent, uninstall_agent
os.umask(0o077)
for name in RUNTIMES: install_agent(name, "managed", None)
print(sorted({oct(os.stat(path).st_mode)[-3:] for path in glob.glob("/etc/*/**", recursive=True)}))
print(len(glob.glob("/etc/**/*.json", recursive=True)))
for name in RUNTIMES: uninstall_agent(name, "managed", None)
print(os.listdir("/etc"))"""
    done = run(
        ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc", "--unshare-net", sys.executable, "-c", code]
    )
    assert done.stdout == "['644', '755']\n6\n[]\n", done.stderr


def test_an_install_that_a_setting_switches_off_says_so(tmp_path):
    save(tmp_path / ".claude/settings.local.json", '{"disableAllHooks": true}')
    assert "not yet in force" in install_agent("claude", "project", str(tmp_path))[0]
