# Build from the repository's root: docker build -f config/deploy/Dockerfile .
# This file has not been tried with a container engine.
FROM debian:12 AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /source
COPY . .
RUN make package

FROM debian:12-slim
RUN --mount=from=build,source=/source/build,target=/build \
    apt-get update \
    && apt-get install -y --no-install-recommends /build/benchwarmer_*.deb curl \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o benchwarmer -g benchwarmer -m 700 /var/lib/benchwarmer
USER benchwarmer
ENV BENCHWARMER_DATA_DIR=/var/lib/benchwarmer
VOLUME /var/lib/benchwarmer
EXPOSE 3000
HEALTHCHECK CMD ["curl", "-fsS", "http://127.0.0.1:3000/health"]
ENTRYPOINT ["benchwarmer-server"]
