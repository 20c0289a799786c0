#!/bin/sh
# Draws the figures in this directory again.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go run ../../cmd/spikecheck report --claim se-tracks-amp,coupled-se-tracks-amp --figures "$scratch"
cp "$scratch/se-tracks-amp-amp-by-step.svg" amp-by-step.svg
cp "$scratch/coupled-se-tracks-amp-wave.svg" coupled-wave.svg
