import pytest
from hypothesis import given
from hypothesis import strategies as st

from shield.errors import ShieldError
from shield.gate.adapters.patch import parse_patch
from tests.fuzz.fuzz_patch import check

PATCH = """*** Begin Patch
*** Add File: docs/a: b.md
+one
+*** Delete File: only text
  *** Delete File: old.txt
*** Update File: src/app.py
*** Move to: src/main.py
@@ def main():
 keep
-old
+new
@@
 *** Add File: context
+added
*** End of File
*** End Patch
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_kind_of_change(newline):
    added, deleted, updated = parse_patch(PATCH.replace("\n", newline))
    assert (added.path, added.content) == ("docs/a: b.md", "one\n*** Delete File: only text\n")
    assert (deleted.path, deleted.delete) == ("old.txt", True)
    assert (updated.path, updated.move_to) == ("src/app.py", "src/main.py")
    assert updated.edits == [
        ("keep\nold\n", "keep\nnew\n"),
        ("*** Add File: context\n", "*** Add File: context\nadded\n"),
    ]


def test_only_a_line_feed_ends_a_line():
    (change,) = parse_patch("*** Add File: a\n+x\fhidden\u2028too\n")
    assert change.content == "x\fhidden\u2028too\n"


@pytest.mark.parametrize("patch", ["", "--- a/x\n+++ b/x\n+y", "*** Begin Patch\n*** Add File: \n+x"])
def test_a_patch_that_names_no_file_is_refused(patch):
    with pytest.raises(ShieldError, match="names no file"):
        parse_patch(patch)


@given(st.lists(st.sampled_from(PATCH.split("\n"))))
def test_any_order_of_lines_is_read_or_refused(lines):
    check("\n".join(lines).encode())
