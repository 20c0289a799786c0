#!/bin/sh
# Writes formulas.json, the MathML of each formula in the catalogue and the page, by its TeX. Needs node and npm.
set -eu
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
npm install --silent --prefix "$scratch" temml@0.14.0
go run ../../../cmd/spikecheck claims --json >"$scratch/claims.json"
NODE_PATH="$scratch/node_modules" node typeset.js "$scratch/claims.json" page.html >"$scratch/formulas.json"
mv "$scratch/formulas.json" formulas.json
