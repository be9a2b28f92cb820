#!/bin/sh
# Installs Redraft in an image: install.sh VENV [gpu]
# Every CPU image runs this same step, so they share its layer.
set -eu
export PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
python3 -m venv "$1"
"$1/bin/pip" install "$(dirname "$0")/..[serve${2:+,$2}]"
if [ "${2:-}" = gpu ]; then
    # The two builds overwrite each other's files.
    "$1/bin/pip" uninstall --yes onnxruntime
    "$1/bin/pip" install 'onnxruntime-gpu==1.32.*'
fi
