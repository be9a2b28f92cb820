# The workers load a bundle of your own. See docs/deploying.md.
x-worker: &worker
  environment:
    REDRAFT_MODEL: /etc/redraft/model
  volumes:
    - type: bind
      source: ${MODEL:?put its path in .env}
      target: /etc/redraft/model
      read_only: true
      bind: { create_host_path: false }

services:
  aligner: *worker
  labeler: *worker
  classifier: *worker
