"""`shield`, and `python -m shield`."""

import sys

from shield import entry


def main() -> None:
    entry.main(sys.argv[1:])


if __name__ == "__main__":
    main()
