# Build from the repository's root: docker build -f services/classifier/gpu.Dockerfile .
# ONNX Runtime's GPU build needs CUDA 13 and cuDNN 9.
FROM nvidia/cuda:13.2.1-cudnn-runtime-ubuntu24.04
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv \
    && rm -r /var/lib/apt/lists/* && useradd -u 10001 redraft
RUN --mount=target=/source sh /source/services/install.sh /opt/redraft gpu
ENV PATH=/opt/redraft/bin:$PATH REDRAFT_DEVICE=cuda
USER 10001
CMD ["redraft", "worker", "classifier", "--host", "0.0.0.0", "--port", "50051"]
