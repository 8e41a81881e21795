import glob

from hypothesis import given
from hypothesis import strategies as st

from shield.gate import paths

PIECES = ["*", "**", ".*", "a", "a*", "*.py", "?.py", "[ab]", "..", ".", "none"]


@given(pieces=st.lists(st.sampled_from(PIECES), min_size=1, max_size=3), hidden=st.booleans())
def test_globs_select_the_files_that_pythons_do(tmp_path, pieces, hidden):
    top = tmp_path / "x/y/z"
    for name in ("a/b.py", "a/.c/d.py", "b/a/a.py", ".env", "e.py"):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).touch()
    for pattern in ("/".join(pieces), "/".join([str(top), *pieces])):
        expected = glob.glob(pattern, root_dir=top, recursive=True, include_hidden=hidden)
        found = paths.glob(pattern, str(top), hidden)
        assert {name for name in found if (top / name).is_file()} == {
            name for name in expected if (top / name).is_file() and not name.endswith("/")
        }
