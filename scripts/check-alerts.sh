#!/bin/sh
# Checks and tests deploy/'s alert rules. A machine with apt and no promtool gets that one program,
# unpacked into .tools/ from Debian's package: it needs no root, and installs and starts nothing.
set -eu

PATH="$PATH:$PWD/.tools"
if ! command -v promtool >/dev/null; then
	if ! command -v apt-get >/dev/null; then
		echo "promtool is not installed. It comes with Prometheus: brew install prometheus" >&2
		exit 1
	fi
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	apt-cache show prometheus >/dev/null 2>&1 || apt-get update -qq
	# From Debian 13 on, it has a package of its own.
	package=$(apt-cache pkgnames promtool | grep -x promtool || echo prometheus)
	echo "Unpacking promtool from the $package package"
	(cd "$work" && apt-get download -qq "$package" && dpkg-deb --fsys-tarfile ./*.deb | tar -xf - ./usr/bin/promtool)
	mkdir -p .tools
	mv "$work/usr/bin/promtool" .tools/
fi

promtool check config --syntax-only deploy/prometheus.yaml
promtool check rules deploy/alerts.yaml
promtool test rules deploy/alerts_test.yaml
