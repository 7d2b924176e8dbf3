# Build from the root of the checkout: docker build -f deploy/Dockerfile .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY pkg pkg
COPY services services
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /tallyport ./cmd/tallyport

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /tallyport /tallyport
USER 65532:65532
EXPOSE 7070 9464
ENTRYPOINT ["/tallyport"]
CMD ["serve", "all"]
