"""`shield scan PATH` and `shield scan -`, and what their reports may hold."""

import base64
import json
import os

import pytest

from shield.guard.scan import FORMATS
from tests.support import Repo, places, shield


@pytest.fixture(params=["repository", "plain folder"])
def folder(request, tmp_path):
    if request.param == "repository":
        return Repo.create(tmp_path / "project")
    (tmp_path / "project").mkdir()
    return Repo(tmp_path / "project")


def test_folder_skips_what_is_ignored_and_says_so(folder, token):
    folder.write(".gitignore", "*.log\r\nbuild/\r\n")
    folder.write("src/.gitignore", "!keep.log\n")
    for name in ("src/a.txt", "src/keep.log", "b.log", "build/c.txt", "web/node_modules/d.js"):
        folder.write(name, token)
    assert places(folder.findings(".")) == [("src/a.txt", 1), ("src/keep.log", 1)]
    said = folder.shield("scan", ".").stdout
    assert "ignored by git (2)" in said and "node_modules/ (1)" in said
    assert len(folder.findings(".", "--no-ignore")) == 5


def test_what_is_named_is_read(folder, token):
    folder.write(".gitignore", "*.log\nbuild/\n")
    for name in ("b.log", "build/deep/c.txt", "dist/d.js"):
        folder.write(name, token)
    assert places(folder.findings("b.log", "build/deep", "dist/")) == [
        ("b.log", 1),
        ("build/deep/c.txt", 1),
        ("dist/d.js", 1),
    ]


def test_what_is_tracked_or_staged_is_read_wherever_it_lies(repo, token):
    repo.write(".gitignore", "*.log\n")
    repo.stage({"a.log": token, "node_modules/b.js": token})
    assert places(repo.findings()) == [("a.log", 1), ("node_modules/b.js", 1)]
    assert places(repo.findings(".")) == [("a.log", 1)]


def test_path_is_shown_as_reached_but_the_fingerprint_is_the_repositorys(repo, token):
    repo.stage({"sub/a.txt": token})
    [staged], [reached] = repo.findings(), Repo(repo.path / "sub").findings("a.txt")
    assert (reached["path"], reached["fingerprint"]) == ("a.txt", staged["fingerprint"])


def test_same_name_in_two_outside_folders(tmp_path, token, repo):
    for name in ("one", "two"):
        Repo(tmp_path / name).write("a.txt", token)
    assert places(repo.findings("../one", "../two")) == [("../one/a.txt", 1), ("../two/a.txt", 1)]


def test_many_files_keep_their_order(folder, token):
    names = [f"f{number:03}.txt" for number in range(150)]
    for name in names:
        folder.write(name, f"\n{token}")
    assert places(folder.findings(".")) == [(name, 2) for name in names]


def test_links_and_pipes_are_not_followed(folder, token, tmp_path):
    (tmp_path / "outside.txt").write_text(token)
    (folder.path / "link").symlink_to(tmp_path / "outside.txt")
    (folder.path / "loop").symlink_to(".")
    os.mkfifo(folder.path / "pipe")
    done = folder.shield("scan", ".")
    assert done.returncode == 0 and "links and special files (3)" in done.stdout


def test_standard_input(tmp_path, token):
    done = shield("scan", "-", "--format", "json", cwd=tmp_path, input=f"one\n{token}")
    assert done.returncode == 1 and places(json.loads(done.stdout)["findings"]) == [("-", 2)]
    assert shield("scan", "-", cwd=tmp_path, input="fine").returncode == 0


@pytest.mark.parametrize("args", [["missing.txt"], [], ["--format", "xml"]])
def test_could_not_check_is_exit_two(tmp_path, args):
    done = shield("scan", *args, cwd=tmp_path)
    assert done.returncode == 2 and done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("form", FORMATS)
def test_no_format_leaks_or_passes_escapes_on(repo, make_token, form):
    plain, hidden = make_token(), make_token()
    twice = base64.b64encode(base64.b64encode(hidden.encode())).decode()
    unknown = "Tr0ub4" + "dor3"
    repo.stage(
        {"a\x1b[2J\n::error::\u202e.txt": f"\x1b]0;x\x07 f('{unknown}', '{plain}', '{twice}', '{plain}')"}
    )
    done = repo.shield("scan", "--format", form)
    said = done.stdout + done.stderr
    assert done.returncode == 1
    assert not any(
        text[start : start + 8] in said
        for text in (plain, hidden, twice, unknown)
        for start in range(2, len(text) - 7)
    )
    assert not set(said) & set("\x1b\x07\u202e") and "\n::error::" not in said
