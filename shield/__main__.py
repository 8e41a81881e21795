"""`shield`, and `python -m shield`."""

import sys

from shield import entry


def _run_cli(args: list[str]) -> int:
    from shield.cli.main import run

    return run(args)


def main() -> None:
    args = sys.argv[1:]
    if entry.is_lean(args):
        entry.main(args)
    sys.exit(entry.guarded(_run_cli, args))


if __name__ == "__main__":
    main()
