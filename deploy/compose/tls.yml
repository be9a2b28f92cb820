# The gateway's ports use TLS. See docs/deploying.md.
services:
  gateway:
    environment:
      REDRAFT_TLS_CERT: /run/secrets/tls_cert
      REDRAFT_TLS_KEY: /run/secrets/tls_key
    secrets: [tls_cert, tls_key]

secrets:
  tls_cert: { file: "${TLS_CERT:?put its path in .env}" }
  tls_key: { file: "${TLS_KEY:?put its path in .env}" }
