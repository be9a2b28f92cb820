"""For Celery's own tools: `celery -A redraft_jobs.celery_app inspect active`."""

from redraft_jobs.broker import create_app
from redraft_jobs.settings import load_settings

if not (_url := load_settings().broker_url):
    raise SystemExit("REDRAFT_BROKER_URL is not set. Give it the workers' value.")

app = create_app(_url.get_secret_value())
