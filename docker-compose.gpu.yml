# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up --build
services:
  classifier:
    image: redraft-classifier-gpu
    build: { dockerfile: services/classifier/gpu.Dockerfile }
    environment:
      REDRAFT_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }
