import fcntl
import os
import select
import shutil
import signal
import subprocess
import sys
import termios

import pytest

from tests.redact.support import MARKER, made_up
from tests.support import run

COMMAND = [sys.executable, "-P", "-m", "shield", "run", "--env", "S", "--"]
SECRET = made_up(24)


@pytest.fixture(autouse=True)
def elsewhere(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("S", SECRET)


def shell(script, **options):
    return run([*COMMAND, "sh", "-c", script], **options)


def test_both_streams_standard_input_and_the_exit_code(token):
    done = shell('cat; printf "out $S"; printf "err $S" >&2; exit 7', input=f"{token}\n")
    assert (done.returncode, done.stdout, done.stderr) == (
        7,
        f"[REDACTED:github-pat]\nout {MARKER}",
        f"err {MARKER}",
    )


def test_a_script_without_an_interpreter_line(tmp_path):
    (tmp_path / "script").write_text('echo "$1 $S"\n')
    (tmp_path / "script").chmod(0o755)
    assert run([*COMMAND, "./script", "a b"]).stdout == f"a b {MARKER}\n"


@pytest.mark.parametrize("locale", [{}, {"LC_CTYPE": "C"}])
def test_the_environment_is_the_callers_own(locale):
    environ = {name: os.environ[name] for name in ("HOME", "PATH", "S")} | locale
    printed = subprocess.check_output([*COMMAND, "env"], env=environ, text=True)
    assert dict(line.split("=", 1) for line in printed.splitlines()) == environ | {"S": MARKER}


def test_streams_that_share_a_destination_keep_their_order():
    command = [*COMMAND, "sh", "-c", "for n in 1 3 5; do echo $n; echo $((n + 1)) >&2; done"]
    assert subprocess.check_output(command, stderr=subprocess.STDOUT).split() == b"1 2 3 4 5 6".split()


def test_a_secret_split_by_a_pause():
    assert shell(f"printf {SECRET[:7]}; sleep 0.3; printf {SECRET[7:]}").stdout == MARKER


@pytest.mark.parametrize(("program", "code"), [("no-such-program", 127), ("/etc/passwd", 126)])
def test_a_command_that_cannot_start(program, code):
    done = run([*COMMAND, program])
    assert done.returncode == code and program in done.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL, signal.SIGINT])
def test_death_by_a_signal_is_passed_up(number):
    done = shell(f"printf $S; kill -{number} $$")
    assert (done.returncode, done.stdout, done.stderr) == (-number, MARKER, "")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_is_passed_down(number):
    script = f"trap 'echo bye $S; exit 3' {number}; echo ready; while :; do sleep 0.02; done"
    with subprocess.Popen([*COMMAND, "sh", "-c", script], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(number)
        assert (process.stdout.read(), process.wait()) == (f"bye {MARKER}\n".encode(), 3)


def test_a_closed_pipe_ends_quietly():
    done = run(["bash", "-c", '"$@" yes | head -1; exit ${PIPESTATUS[0]}', "bash", *COMMAND])
    assert (done.returncode, done.stdout, done.stderr) == (128 + signal.SIGPIPE, "y\n", "")


def test_a_background_process_neither_holds_us_up_nor_loses_its_output():
    command = [*COMMAND, "sh", "-c", "exec 3<&0; (read line <&3; echo late $S) &"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.wait(timeout=60) == 0
        assert process.communicate(b"go\n")[0] == f"late {MARKER}\n".encode()


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_in_the_sandbox_named_variables_are_gone_and_output_is_redacted(repo, token):
    repo.write("build.log", token)
    command = [*COMMAND[:-1], "--sandbox", "--", "sh", "-c", 'printf "[$S]"; cat build.log; exit 4']
    done = run(command, repo.path)
    assert (done.returncode, done.stdout) == (4, "[][REDACTED:github-pat]"), done.stderr


class Terminal:
    """A person's terminal, with a program running in it."""

    def __init__(self, argv):
        self.master, slave = os.openpty()
        termios.tcsetwinsize(self.master, (31, 97))
        self.settings = termios.tcgetattr(self.master)
        self.process = subprocess.Popen(
            argv,
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        self.slave, self.screen, self.read = slave, b"", 0

    def expect(self, text):
        while text.encode() not in self.screen[self.read :]:
            assert select.select([self.master], [], [], 30)[0], self.screen
            self.screen += os.read(self.master, 4096)
        self.read = self.screen.index(text.encode(), self.read) + len(text)

    def type(self, keys):
        os.write(self.master, keys.encode())


@pytest.fixture
def terminal():
    opened = []
    yield lambda *argv: opened.append(Terminal(argv)) or opened[-1]
    for one in opened:
        one.process.kill()
        one.process.wait()
        os.close(one.master)
        os.close(one.slave)


def test_at_a_terminal(terminal):
    script = """
        test -t 0 -a -t 1 -a -t 2 && stty size; echo $S > /dev/tty
        stty -echo; printf 'Password: '; read typed; stty echo; echo "got ${#typed}"
        trap 'stty size' WINCH; trap 'echo interrupted; exit 5' INT
        echo waiting; while :; do sleep 0.02; done
    """
    screen = terminal(*COMMAND, "sh", "-c", script)
    screen.expect(f"31 97\r\n{MARKER}\r\nPassword: ")
    screen.type("unseen\r")
    screen.expect("got 6\r\nwaiting")
    termios.tcsetwinsize(screen.master, (20, 50))
    screen.expect("20 50")
    screen.type("\x03")
    screen.expect("interrupted")
    assert screen.process.wait() == 5 and b"unseen" not in screen.screen
    assert termios.tcgetattr(screen.master) == screen.settings


def test_with_piped_input_ctrl_c_arrives_once(terminal):
    script = (
        "import os, signal; signal.pthread_sigmask(signal.SIG_BLOCK, [2]); print(os.isatty(1), flush=True)\n"
        "signal.sigwait([2]); print('again' if signal.sigtimedwait([2], 0.3) else 'once')"
    )
    screen = terminal("sh", "-c", 'exec "$@" < /dev/null', "sh", *COMMAND, sys.executable, "-c", script)
    screen.expect("True\r\n")
    screen.type("\x03")
    screen.expect("once\r\n")
    assert screen.process.wait() == 0


def test_ctrl_z_and_fg(terminal):
    screen = terminal("bash", "--norc", "-i")
    screen.type(" ".join(COMMAND) + " sh -c 'echo ready$((1 + 1)); read line; echo $line$S'\r")
    screen.expect("ready2")
    screen.type("\x1a")
    screen.expect("Stopped")
    screen.type("fg\r")
    screen.expect("read line")
    screen.type("back\r")
    screen.expect(f"back{MARKER}")
