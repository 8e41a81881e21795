#!/bin/sh
# Written by `shield install`: runs the hook that git would run if Shield had not set core.hooksPath.
event=@EVENT@
@FIND_PREVIOUS@
[ -f "$previous" ] && [ -x "$previous" ] || exit 0
exec "$previous" "$@"
