# Reports use feedback rules of your own. See docs/deploying.md.
services:
  gateway:
    environment:
      REDRAFT_DATA_DIR: /etc/redraft/data
    volumes:
      - type: bind
        source: ${FEEDBACK_RULES:?put its path in .env}
        target: /etc/redraft/data/feedback.toml
        read_only: true
        bind: { create_host_path: false }
