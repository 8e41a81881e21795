import os
import random
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Repo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Read before any test replaces the environment.
ORIGINAL_PATH = os.environ.get("PATH", os.defpath)
GIT_PROGRAMS = [program for name in ("git", "git-lfs") if (program := shutil.which(name))]


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory, worker_id):
    """One cache for the whole run, since compiling the rules takes seconds."""
    base = tmp_path_factory.getbasetemp()
    return (base if worker_id == "master" else base.parent) / "cache"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, shared_cache, monkeypatch):
    """A scratch HOME, and an environment that holds nothing of the machine's."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name != "PYTEST_CURRENT_TEST" and not name.startswith("SHIELD_TEST_"):
            monkeypatch.delenv(name)
    path = [*map(os.path.dirname, [sys.executable, *GIT_PROGRAMS]), "/usr/bin", "/bin"]
    environment = {
        "HOME": str(folder),
        "PATH": os.pathsep.join(path),
        "LANG": "C.UTF-8",
        "XDG_CACHE_HOME": str(shared_cache),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
        "GIT_EDITOR": "true",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def repo(tmp_path):
    """An empty repository on branch main, with no hooks."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def guarded(repo):
    """A repository with one pushed commit, a remote named origin, and Shield's hooks."""
    repo.commit({"README": "hello\n"})
    repo.add_remote()
    repo.git("push", "-q", "origin", "main")
    return repo.install()


@pytest.fixture
def make_token(request):
    """Gives a different well-formed fake secret at each call."""
    from shield.detect.examples import sample

    rng = random.Random(request.node.name)
    return lambda rule="github-pat": sample(rule, rng)


@pytest.fixture
def token(make_token):
    return make_token()
