#!/bin/sh
# Installs Redraft in an image, with exactly the locked libraries: install.sh VENV [gpu]
# Every CPU image runs this same step, so they share its layer.
set -eu
export PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
services=$(dirname "$0")
python3 -m venv "$1"
"$1/bin/pip" install --require-hashes --only-binary :all: -r "$services/requirements-${2:-cpu}.txt"
"$1/bin/pip" install --no-deps --no-index --no-build-isolation "$services/.."
