# The gateway reaches the workers over TLS. See docs/deploying.md.
x-worker: &worker
  environment:
    REDRAFT_STAGE_TLS_CERT: /run/secrets/stage_tls_cert
    REDRAFT_STAGE_TLS_KEY: /run/secrets/stage_tls_key
  secrets: [stage_tls_cert, stage_tls_key]

services:
  gateway:
    environment:
      REDRAFT_STAGE_TLS_CERT: /run/secrets/stage_tls_cert
    secrets: [stage_tls_cert]
  aligner: *worker
  labeler: *worker
  classifier: *worker

secrets:
  stage_tls_cert: { file: "${STAGE_TLS_CERT:?put its path in .env}" }
  stage_tls_key: { file: "${STAGE_TLS_KEY:?put its path in .env}" }
