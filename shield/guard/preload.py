"""Getting the scanner ready while git lists what there is to scan."""

import _thread


def preload_scanner() -> None:
    """Import it and load its rules in a thread. A failure shows when the caller comes to do the same."""
    _thread.start_new_thread(_load, ())


def _load() -> None:
    try:
        import shield.guard.changes  # noqa: F401
        from shield.detect.catalog import load_catalog

        load_catalog()
    except Exception:
        return
