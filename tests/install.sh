#!/usr/bin/env bash
# Installs the command from a packaged crate and from a git URL, outside the checkout, and runs the paper with each.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$scratch/target

# A repository of the files as they stand, so that uncommitted changes are tested too.
git init --quiet "$scratch/repository"
in_repository() { git --git-dir="$scratch/repository/.git" --work-tree="$checkout" "$@"; }
in_repository add --all
in_repository -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet --message=Test

cargo package --locked --no-verify --allow-dirty
cd "$scratch"
tar -xzf target/package/magrad-*.crate
cargo install --locked --root from-crate --path magrad-*/
cargo install --locked --root from-git --git "file://$scratch/repository" magrad
for root in from-crate from-git; do
  "$root/bin/magrad" paper
done
