#!/bin/sh
# Runs the Go tests under the race detector. Now and then Go's own runtime takes a segmentation fault
# while it runs a synctest bubble's timers. If that is all that went wrong, those packages run once more.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# -count=1, as Go's cache would repeat a pass from before Redis was installed.
{ go test -race -count=1 ./... 2>&1 && touch "$work/passed"; } | tee "$work/log"
[ ! -e "$work/passed" ] || exit 0

failed=$(awk '$1 == "FAIL" && NF > 1 { print $2 }' "$work/log")
crashes=$(grep -c '^goroutine 0 .*\[idle, synctest bubble' "$work/log" || true)
if [ -z "$failed" ] || [ "$crashes" -ne "$(echo "$failed" | wc -l)" ] || grep -q -e '^--- FAIL' -e 'DATA RACE' "$work/log"; then
	exit 1
fi
echo "Go's runtime crashed in a synctest bubble, and no test failed. Running again: $failed"
# shellcheck disable=SC2086 # One word a package.
go test -race -count=1 $failed
