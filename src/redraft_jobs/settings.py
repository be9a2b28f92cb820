"""The service's `REDRAFT_*` variables. docs/settings.md is generated from these types."""

import os
from pathlib import Path
from typing import Literal, Self

import platformdirs
import structlog
from pydantic import Field, FilePath, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from redraft_core.errors import SetupError

PREFIX = "REDRAFT_"
MEBIBYTE = 1 << 20

logger = structlog.get_logger(__name__)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    model: Path | None = Field(
        default=None, description="A model bundle's folder. Unset: the bundle in the package."
    )
    device: str = Field(
        default="cpu", description="Where the classifier runs: `cpu`, `cuda` or `cuda:N`."
    )
    api_key: SecretStr | None = Field(
        default=None, description="The key that `redraft batch --server` and `redraft.Client` send."
    )
    data_dir: Path = Field(
        default_factory=lambda: platformdirs.user_data_path("redraft"),
        description="The folder of the SQLite ledger. Unset: the user's data folder, on Linux "
        "`~/.local/share/redraft`.",
    )
    database_url: SecretStr | None = Field(
        default=None,
        description="The ledger: `postgresql://USER:PASSWORD@HOST/NAME` or `sqlite:///PATH`. "
        "Unset: SQLite in the data folder.",
    )
    broker_url: SecretStr | None = Field(
        default=None,
        description="Celery's Redis: `redis://:PASSWORD@HOST/0`, or `rediss://` for TLS. Unset: "
        "idle workers poll the ledger ten times a second.",
    )
    retention_days: float = Field(
        default=30,
        ge=0,
        le=36_500,
        description="A batch that is accepted from now on is erased this long after it ends. 0: "
        "never. `redraft ledger retain` changes it for stored batches.",
    )
    max_body_bytes: int = Field(
        default=256 * MEBIBYTE,
        ge=1024,
        lt=1 << 31,
        description="The largest request that submits a batch.",
    )
    max_batch_pairs: int = Field(default=10_000, ge=1, description="The most pairs in one batch.")
    max_queued_pairs: int = Field(
        default=50_000, ge=1, description="The most unfinished pairs that one tenant may have."
    )
    analyze_seconds: float = Field(
        default=30, gt=0, description="The deadline for `POST /v1/analyze`, over all three stages."
    )
    lease_seconds: float = Field(
        default=15, ge=1, description="A worker that is silent this long loses its work to another."
    )
    stage_seconds: float = Field(
        default=300,
        gt=0,
        description="A worker whose stage hangs this long in one call exits, which counts as a "
        "crash for the pairs that it held.",
    )
    drain_seconds: float = Field(
        default=120,
        gt=0,
        description="`redraft_workers_needed` asks for enough workers to finish the waiting pairs "
        "in this time.",
    )
    scale_down_seconds: float = Field(
        default=300,
        ge=2,
        description="`redraft_workers_needed` falls only once fewer workers have been enough for "
        "this long.",
    )
    tls_cert: FilePath | None = Field(
        default=None, description="PEM certificate chain for the gateway's REST and gRPC ports."
    )
    tls_key: FilePath | None = Field(default=None, description="That certificate's private key.")
    stage_tls_cert: FilePath | None = Field(
        default=None,
        description="PEM certificate for the name `redraft-stage`. Workers present it, and the "
        "gateway trusts it alone.",
    )
    stage_tls_key: FilePath | None = Field(
        default=None, description="That certificate's private key, on workers only."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info",
        description="The least serious log line written: `debug`, `info`, `warning`, `error`.",
    )

    @field_validator("broker_url")
    @classmethod
    def _is_redis(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(
            ("redis://", "rediss://", "redis+socket:")
        ):
            raise ValueError("it must start with redis://, rediss:// or redis+socket://")
        return url

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.tls_cert) != bool(self.tls_key):
            raise ValueError("REDRAFT_TLS_CERT and REDRAFT_TLS_KEY go together")
        if self.stage_tls_key and not self.stage_tls_cert:
            raise ValueError("REDRAFT_STAGE_TLS_KEY needs REDRAFT_STAGE_TLS_CERT")
        return self


def variable(field: str) -> str:
    return PREFIX + field.upper()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = variable(str(problem["loc"][0])) if problem["loc"] else "A setting"
        cause = problem["msg"].removeprefix("Value error, ")
        raise SetupError("bad_setting", f"{name} is unusable: {cause}.") from None


def warn_of_unknown_variables() -> None:
    # Only a warning: Kubernetes sets REDRAFT_PORT and more for a service named redraft.
    known = {variable(field) for field in Settings.model_fields}
    if unknown := sorted(name for name in os.environ.keys() - known if name.startswith(PREFIX)):
        logger.warning("unknown_settings_ignored", names=unknown)
