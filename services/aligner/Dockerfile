# Build from the repository's root: docker build -f services/aligner/Dockerfile .
FROM python:3.11-slim
RUN --mount=target=/source sh /source/services/install.sh /opt/redraft && useradd -u 10001 redraft
ENV PATH=/opt/redraft/bin:$PATH
USER 10001
CMD ["redraft", "worker", "aligner", "--host", "0.0.0.0", "--port", "50051"]
