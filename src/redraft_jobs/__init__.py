"""The job ledger, and the Celery and gRPC drivers for any stage."""
