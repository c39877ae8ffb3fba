#!/bin/sh
# Runs Maven 3.9 or newer, which `quarkus:dev` needs: the installed one if it qualifies, else a copy in the user's
# cache. An older installed Maven fetches that copy, so that its mirrors and proxies apply.
set -eu
base=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
property() { sed -n "s/^$1=//p" "$base/.mvn/wrapper/maven-wrapper.properties" | tr -d '\r'; }
version=$(property mavenVersion)
dists=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists
home=$dists/apache-maven-$version

if [ ! -x "$home/bin/mvn" ]; then
  installed=$(mvn -B --version 2>/dev/null | sed -n 's/.*Apache Maven \([0-9][0-9.]*\).*/\1/p')
  case $installed in 3.9.* | 3.[1-9][0-9].* | [4-9].*) exec mvn "$@" ;; esac

  echo "Installing Maven $version into $dists" >&2
  mkdir -p "$dists"
  staging=$(mktemp -d "$dists/staging.XXXXXX")
  trap 'rm -rf "$staging"' EXIT
  if [ -n "$installed" ]; then
    (cd "$staging" && mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack \
      -Dartifact="org.apache.maven:apache-maven:$version:tar.gz:bin" -DoutputDirectory="$staging") >&2
  else
    curl -fL --progress-bar -o "$staging/maven.tar.gz" "$(property distributionUrl)"
    actual=$( (sha256sum 2>/dev/null || shasum -a 256) <"$staging/maven.tar.gz" | cut -d' ' -f1)
    if [ "$actual" != "$(property distributionSha256Sum)" ]; then
      echo "The Maven download does not match distributionSha256Sum" >&2
      exit 1
    fi
    tar -xzf "$staging/maven.tar.gz" -C "$staging"
  fi
  [ -d "$home" ] || mv "$staging/apache-maven-$version" "$home"
  rm -rf "$staging"
fi
exec "$home/bin/mvn" "$@"
