#!/bin/sh
# Fails unless the generated Go in the tree is what the given buf command writes. It changes nothing.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/tree"
git ls-files --cached --others --exclude-standard '*.pb.go' '*.connect.go' | tar -cf - -T - | tar -xf - -C "$work/tree"
"$@" --output "$work/generated"
if ! (cd "$work" && diff -ru tree generated); then
	echo "Generated code is stale: run make generate, and delete any file that it no longer writes." >&2
	exit 1
fi
