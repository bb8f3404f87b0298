#!/bin/sh
# Makes assets/minisearch from MiniSearch's npm package.
set -eu
out=$(cd "$(dirname "$0")" && pwd)/assets/minisearch
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --silent --prefix . minisearch@7.2.0 esbuild@0.28.2
node_modules/.bin/esbuild node_modules/minisearch/dist/umd/index.js --minify --target=es2020 --log-level=error \
	--banner:js='/*! MiniSearch 7.2.0, copyright Luca Ongaro. MIT License. */' >"$out/minisearch.min.js"
cp node_modules/minisearch/LICENSE.txt "$out/LICENSE"
