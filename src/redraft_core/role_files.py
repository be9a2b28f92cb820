"""A bundle's optional model of the argument. Without any one of its files there are no roles."""

from typing import Literal

import msgspec

from redraft_core.bundle import Model
from redraft_core.description import JOIN_FILE, Join, read_json

GRAPH_FILE = "roles.onnx"
SUPPORT_FILE = "roles-support.net"
PURPOSES_FILE = "roles-purposes.net"
SETTINGS_FILE = "roles.json"
FILES = (GRAPH_FILE, SUPPORT_FILE, PURPOSES_FILE, SETTINGS_FILE)
# Roles do not need this one: it only spares the encoder work.
PROXY_FILE = "roles-proxy.msgpack"


class Decoding(msgspec.Struct, frozen=True):
    """From the network's logits to roles."""

    temperature: float = 1.1
    # Odds multipliers for a claim, the other side and the frame, lest support outvote them all.
    claim_boost: float = 1.8
    other_side_boost: float = 4.0
    frame_boost: float = 1.3
    # A draft takes up the other side, or has a thesis, only if some sentence is this likely to.
    least_other_side: float = 0.3
    least_thesis: float = 0.08


class RoleSettings(msgspec.Struct, forbid_unknown_fields=True):
    # How drafts become the network's input, and its output the heads'.
    architecture: Literal["conv-bilstm.v1"]
    decoding: Decoding
    # The cues that the network of purposes reads before the roles.
    cues: list[str]
    # In the place of the bundle's own, which knows nothing of roles.
    join: Join


def has_roles(bundle: Model) -> bool:
    return all(name in bundle.files for name in FILES)


def join_in_use(bundle: Model) -> Join:
    if has_roles(bundle):
        return read_json(bundle, SETTINGS_FILE, RoleSettings).join
    return read_json(bundle, JOIN_FILE, Join)
