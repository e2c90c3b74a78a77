#!/usr/bin/env bash
# Installs the command from a packaged crate and from a git URL, outside the checkout, and runs the paper with each.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$scratch/target

cargo package --locked --no-verify
cd "$scratch"
tar -xzf target/package/magrad-*.crate
cargo install --locked --root from-crate --path magrad-*/
cargo install --locked --root from-git --git "file://$checkout" magrad
for root in from-crate from-git; do
  "$root/bin/magrad" paper
done
