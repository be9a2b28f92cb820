"""The gateway: REST, gRPC and the web page."""
