#!/bin/sh
# Regenerates the Python stubs, into src/ or the folder given. Needs the `test` extra.
set -eu
root=$(dirname "$0")/..
out=${1:-$root/src}
"${PYTHON:-python}" -m grpc_tools.protoc -I "$root/proto" \
    --python_out="$out" --pyi_out="$out" --grpc_python_out="$out" \
    "$root"/proto/redraft_proto/v1/*.proto
rm "$out/redraft_proto/v1/records_pb2_grpc.py"
