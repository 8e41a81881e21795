#!/bin/sh
# Shield's hook (@STAMP@). `shield uninstall` puts back what was here.
event=@EVENT@ common= before= previous=
agent="@AGENT_MARKERS@"
@FIND_PREVIOUS@
# `shield doctor` probes Shield's part alone, and a probe never passes.
[ -z "$SHIELD_PROBE" ] && [ -f "$previous" ] && [ -x "$previous" ] || previous=

shield() {
	if [ -x @PYTHON@ ] && [ -f @LAUNCH@ ]; then
		exec @COMMAND@ "$event" "$@"
	fi
	# Without an agent's marker, this lets a person's --no-verify through.
	[ "$event" = prepare-commit-msg ] && [ -z "$agent" ] && exit 0
	printf '%s\n' "shield: error: Shield is no longer installed at "@PYTHON@", so nothing was checked." \
		"  Install it and run 'shield install' again, or delete the hook $0" >&2
	exit 2
}

case $event in
pre-commit | prepare-commit-msg)
	# The other hook goes first: it may stage more.
	[ -z "$previous" ] || "$previous" "$@" || exit
	clean=${GIT_INDEX_FILE%/*}/@CLEAN_MARK@
	[ -z "$agent" ] && [ "$clean-for-a-person" -ef "$GIT_INDEX_FILE" ] && clean=$clean-for-a-person
	if [ "$event" = prepare-commit-msg ] && [ "$clean" -ef "$GIT_INDEX_FILE" ]; then
		command -p rm -f -- "$clean"
		exit 0
	fi
	shield "$@"
	;;
*)
	# Git LFS adds its hook only where there is none, and without it a push would leave its objects behind.
	if [ -z "$previous$SHIELD_PROBE" ] && [ "$event" = pre-push ] && [ -d "$common/lfs/objects" ]; then
		previous=$(command -v git-lfs)
		[ -z "$previous" ] || before=pre-push
	fi
	[ -n "$previous" ] || shield "$@"
	# Shield goes first: the other hook may send something.
	input=
	while IFS= read -r line; do input="$input$line
"; done
	printf %s "$input" | (shield "$@") || exit
	printf %s "$input" | "$previous" $before "$@"
	;;
esac
