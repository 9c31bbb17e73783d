FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN deploy/build /image/usr/bin/tickler
RUN install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
    && install -d -m 1777 /image/tmp \
    && install -d -m 700 /volume

FROM scratch
COPY --from=build /image/ /
COPY --from=build --chown=65532:65532 /volume /data
USER 65532:65532
# The database, and the config.toml that `login` writes, are in /data/tickler.
ENV PATH=/usr/bin XDG_CONFIG_HOME=/data XDG_STATE_HOME=/data TICKLER_LISTEN=:8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["tickler", "health"]
ENTRYPOINT ["tickler"]
CMD ["run"]
