from tests.service.conftest import cleanup, open_site  # noqa: F401
