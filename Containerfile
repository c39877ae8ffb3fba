# Build the binary first, on Linux: ./mvnw package -Dnative -DskipTests
# The base holds glibc and zlib, which the binary links to, and no package manager.
FROM quay.io/quarkus/ubi9-quarkus-micro-image:2.0
COPY --chmod=0555 target/*-runner /plimsoll
USER 65532:65532
EXPOSE 8080 8443
ENTRYPOINT ["/plimsoll"]
CMD ["serve"]
