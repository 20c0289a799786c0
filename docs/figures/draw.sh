#!/bin/sh
# Draws the figures in this directory again. Those of the paper come from the commands in ../report.md.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch" ../../cmd/spikecheck
PATH="$scratch:$PATH"
grep '^    spikecheck .* --plot ' ../report.md | sh -e >/dev/null
spikecheck report --claim se-tracks-amp,coupled-se-tracks-amp --figures "$scratch"
cp "$scratch/se-tracks-amp-amp-by-step.svg" amp-by-step.svg
cp "$scratch/coupled-se-tracks-amp-wave.svg" coupled-wave.svg
