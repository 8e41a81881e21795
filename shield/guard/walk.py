"""Listing the files of a folder that a scan reads."""

from __future__ import annotations

import os

from shield.git.ignored import ignored_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


class Listing:
    """Paths are relative to the folder and `/`-separated. `left_out` counts what was skipped, by kind."""

    def __init__(
        self, folder: str, skipped_names: Collection[str], use_gitignore: bool, in_repository: bool
    ) -> None:
        self.files: list[str] = []
        self.unreadable: list[tuple[str, str]] = []
        self.left_out: dict[str, int] = {}
        self._folder = folder
        self._skipped_names = skipped_names
        self._use_gitignore = use_gitignore
        self._ignored: set[str] = set()
        # Each is (path with a closing slash, whether git has already listed what is ignored under it).
        waiting = [("", False)]
        while waiting:
            inside, listed = waiting.pop()
            waiting += self._visit(inside, listed, in_repository and not inside)
        self.files.sort()

    def _visit(self, inside: str, listed: bool, must_list: bool) -> list[tuple[str, bool]]:
        here = os.path.join(self._folder, inside)
        try:
            entries = {entry.name: entry for entry in os.scandir(here)}
        except OSError as error:
            self.unreadable.append((inside or ".", error.strerror or "cannot be read"))
            return []
        if self._use_gitignore and (
            must_list or ".git" in entries or (".gitignore" in entries and not listed)
        ):
            self._ignored.update(inside + path for path in ignored_paths(here))
            listed = True
        folders = []
        for name, entry in entries.items():
            path = inside + name
            is_folder = entry.is_dir(follow_symlinks=False)
            if is_folder and name in self._skipped_names:
                self._leave_out(f"{name}/")
            elif path in self._ignored:
                self._leave_out("ignored by git")
            elif is_folder:
                folders.append((path + "/", listed))
            elif entry.is_file(follow_symlinks=False):
                self.files.append(path)
            else:
                self._leave_out("links and special files")
        return folders

    def _leave_out(self, kind: str) -> None:
        self.left_out[kind] = self.left_out.get(kind, 0) + 1
