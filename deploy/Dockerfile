# Build from the root of the checkout: docker build -f deploy/Dockerfile .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY pkg pkg
COPY services services
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -X main.version=$VERSION" -o /tallyport ./cmd/tallyport

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /tallyport /tallyport
USER 65532:65532
ENV TALLYPORT_LISTEN=:7070 TALLYPORT_METRICS_LISTEN=:9464
EXPOSE 7070 9464
HEALTHCHECK CMD ["/tallyport", "health"]
ENTRYPOINT ["/tallyport"]
CMD ["serve", "all"]
