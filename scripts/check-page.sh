#!/bin/sh
# Fails unless web/dist is what the page's source builds to. It leaves web/dist as it is.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
npm --prefix web run --silent build -- --logLevel=warn --emptyOutDir --outDir "$work"
if ! diff -rq web/dist "$work"; then
	echo "The built page is stale: run make page." >&2
	exit 1
fi
