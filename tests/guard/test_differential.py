"""On random histories, the lines that Shield calls added agree with a simple reference."""

import random
from collections import Counter

import pytest

from shield.detect.examples import sample
from shield.git.repository import Repository
from shield.guard.ranges import check_range


def mutate(rng, files, fresh):
    name = rng.choice([*files, f"file{rng.randrange(5)}.txt"])
    lines = files.setdefault(name, [f"filler {rng.random()}" for _ in range(rng.choice([3, 400]))])
    donor = files[rng.choice([*files])]
    at = rng.randrange(len(lines) + 1)
    action = rng.choice(["secret", "secret", "text", "delete", "move", "copy", "rename"])
    secrets = [line for line in donor if line.startswith("gh")]
    if action == "secret":
        lines.insert(at, fresh())
    elif action == "text":
        lines[at:at] = [f"text {rng.random()}" for _ in range(rng.randrange(60))]
    elif action == "delete":
        del lines[at : at + rng.randrange(200)]
    elif action == "rename":
        files[f"renamed{rng.randrange(10**6)}.txt"] = files.pop(name)
    elif secrets:
        line = rng.choice(secrets)
        lines.insert(at, line)
        if action == "move":
            donor.remove(line)


def secrets_in(files):
    return Counter(line for lines in files.values() for line in lines if line.startswith("gh"))


@pytest.mark.parametrize("seed", range(6))
def test_added_lines_agree_with_counting_them(repo, seed):
    rng = random.Random(seed)
    files, snapshots, expected = {}, {}, Counter()
    for _ in range(25):
        before = secrets_in(files)
        for _ in range(rng.randrange(1, 5)):
            mutate(rng, files, lambda: sample("github-pat", rng))
        for path in repo.path.glob("*.txt"):
            path.unlink()
        for name, lines in files.items():
            repo.write(name, rng.choice(["\n", "\n", "\r\n"]).join(lines))
        repo.git("add", "-A")
        commit = repo.commit()
        snapshots[commit] = {name: [*lines] for name, lines in files.items()}
        expected += Counter({(commit, line): count for line, count in (secrets_in(files) - before).items()})
    findings = check_range(Repository.open(str(repo.path)), ["HEAD"], None).findings
    assert expected
    assert Counter((f.commit, snapshots[f.commit][f.path][f.line - 1]) for f in findings) == expected
