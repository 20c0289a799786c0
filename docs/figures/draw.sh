#!/bin/sh
# Draws the figures in this directory again. Those of the paper come from the commands in ../report.md.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch" ../../cmd/spikecheck
PATH="$scratch:$PATH"
grep '^    spikecheck .* --plot ' ../report.md | sh -e >/dev/null
spikecheck report --claim area-bound --prior community:0.05 --delta 1.2 --figures "$scratch"
cp "$scratch/area-bound-bracket.svg" bracket.svg
cp "$scratch/area-bound-bracket-on-a-ring.svg" bracket-on-a-ring.svg
