name: Toolchain
description: Mandrel as GRAALVM_HOME, and Java 17 for Maven.
runs:
  using: composite
  steps:
    - uses: graalvm/setup-graalvm@v1
      with:
        distribution: mandrel
        java-version: "25"
        set-java-home: "false"
        github-token: ${{ github.token }}
    - uses: actions/setup-java@v4
      with:
        distribution: temurin
        java-version: "17"
        cache: maven
