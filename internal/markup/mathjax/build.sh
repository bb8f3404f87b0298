#!/bin/sh
# Makes ../assets/mathjax from MathJax's npm package, at the versions that JupyterLab 4 has.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
out=$here/../assets/mathjax
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here/entry.mjs" .
npm install --silent --prefix . mathjax-full@3.2.2 mhchemparser@4.1.1 esbuild@0.28.2

mkdir -p "$out/fonts"
node_modules/.bin/esbuild entry.mjs --bundle --minify --target=es2020 --global-name=MathJax --log-level=error \
	--define:PACKAGE_VERSION='"3.2.2"' --tsconfig-raw='{"compilerOptions":{"useDefineForClassFields":false}}' \
	--banner:js='/*! MathJax 3.2.2, copyright The MathJax Consortium, and mhchemParser 4.1.1, copyright Martin Hensel. Apache License 2.0. */' \
	--legal-comments=none --outfile="$out/mathjax.min.js"
cp node_modules/mathjax-full/LICENSE "$out/LICENSE"
cp node_modules/mhchemparser/LICENSE.txt "$out/LICENSE-mhchemparser"
cp node_modules/mathjax-full/es5/output/chtml/fonts/woff-v2/*.woff "$out/fonts"

# MathJax's own rules for its fonts, one to a line.
# shellcheck disable=SC2016 # the ${} are JavaScript's
node -e '
	const { TeXFont } = require("mathjax-full/js/output/chtml/fonts/tex.js");
	for (const face of Object.values(TeXFont.defaultFonts))
		console.log(`@font-face { font-family: ${face["font-family"]}; src: ${face.src.replace("%%URL%%", "fonts")}; }`);
' >"$out/fonts.css"
