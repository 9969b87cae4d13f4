# For x86-64 and Arm. ./workbook installs the rest, when the container is created.
FROM debian:12
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates clangd curl gdb git sudo \
 && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --shell /bin/bash student \
 && echo 'student ALL=(root) NOPASSWD:ALL' > /etc/sudoers.d/student
