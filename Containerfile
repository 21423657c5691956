# The image holds one static binary and the CA certificates for an HTTPS Pushgateway or OIDC issuer.
FROM docker.io/library/rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cp "$(scripts/build-static)" /kubectl-sched

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /kubectl-sched /kubectl-sched
USER 65532:65532
ENTRYPOINT ["/kubectl-sched"]
