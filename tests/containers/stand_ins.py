"""Stand-ins for the official base images, for a machine that reaches no image registry.

Each is Debian 12 with a program from conda-forge, and has the official image's name, user, paths
and volume. A new base image needs one more entry in `STAND_INS`.
"""

import os
import shutil
import ssl
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.containers.podman import podman

DEBIAN = "localhost/debian-12"
_CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"


@dataclass(frozen=True)
class StandIn:
    packages: list[str]
    """From conda-forge, into /usr/local."""
    steps: str = ""
    """The rest of its Dockerfile."""


_PYTHON = ["python=3.12", "pip"]
STAND_INS = {
    "python:3.12-slim-bookworm": StandIn(_PYTHON),
    "python:3.12-bookworm": StandIn(
        _PYTHON,
        f"""
        RUN apt-get update && apt-get install -y --no-install-recommends gcc git libc6-dev
        ENV PIP_CERT={_CERTIFICATES} PIP_INDEX_URL={os.environ.get("PIP_INDEX_URL", "")}
        """,
    ),
    "rabbitmq:4.2-management": StandIn(
        ["rabbitmq-server=4.2"],
        r"""
        RUN groupadd -r -g 999 rabbitmq \
         && useradd -r -u 999 -g rabbitmq -d /var/lib/rabbitmq rabbitmq \
         && install -d -o rabbitmq -g rabbitmq -m 1777 \
            /var/lib/rabbitmq /var/log/rabbitmq /etc/rabbitmq /etc/rabbitmq/conf.d \
         && sed -i 's/^SYS_PREFIX=.*/SYS_PREFIX=/' /usr/local/lib/rabbitmq/sbin/rabbitmq-defaults \
         && echo '[rabbitmq_management,rabbitmq_prometheus].' > /etc/rabbitmq/enabled_plugins \
         && echo 'log.console = true' > /etc/rabbitmq/conf.d/10-defaults.conf \
         && printf '#!/bin/sh\nRUNNING_UNDER_SYSTEMD=true exec "$@"\n' \
            > /usr/local/bin/docker-entrypoint.sh
        ENV PATH=/usr/local/lib/rabbitmq/sbin:$PATH HOME=/var/lib/rabbitmq LANG=C.UTF-8
        VOLUME /var/lib/rabbitmq
        ENTRYPOINT ["docker-entrypoint.sh"]
        CMD ["rabbitmq-server"]
        """,
    ),
    "postgres:17-bookworm": StandIn(
        ["postgresql=17"],
        """
        RUN groupadd -r -g 999 postgres \
         && useradd -r -u 999 -g postgres -d /var/lib/postgresql postgres \
         && install -d -o postgres -g postgres -m 1777 /var/lib/postgresql/data
        ENV PGDATA=/var/lib/postgresql/data
        VOLUME /var/lib/postgresql/data
        ENTRYPOINT ["docker-entrypoint.sh"]
        CMD ["postgres"]
        """,
    ),
    "redis:8": StandIn(
        ["redis-server=8"],
        """
        RUN groupadd -r -g 999 redis && useradd -r -u 999 -g redis redis \
         && install -d -o redis -g redis /data
        VOLUME /data
        WORKDIR /data
        ENTRYPOINT ["docker-entrypoint.sh"]
        CMD ["redis-server"]
        """,
    ),
}
_START = rf"""
FROM {DEBIAN}
LABEL stand-in=yes
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
COPY local /usr/local
RUN printf '#!/bin/sh\nexec "$@"\n' > /usr/local/bin/docker-entrypoint.sh \
 && chmod +x /usr/local/bin/docker-entrypoint.sh
"""


def full_name(name):
    return f"docker.io/library/{name}"


def is_stand_in(name):
    return podman("inspect", "--format", '{{index .Labels "stand-in"}}', full_name(name)) == "yes"


def make_missing():
    present = podman("images", "--format", "{{.Repository}}:{{.Tag}}").split()
    for name, stand_in in STAND_INS.items():
        if full_name(name) not in present:
            print(f"Making a stand-in for {name}", flush=True)
            if not podman("images", "--quiet", DEBIAN, check=False):
                _make_debian()
            _make(name, stand_in)


def _make_debian():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "root")
        bootstrap = ["debootstrap", "--variant=minbase", "--include=ca-certificates", "bookworm"]
        subprocess.run([*bootstrap, root], stdout=subprocess.DEVNULL, check=True)
        import_debian(root)


def import_debian(root):
    # pip in the image then trusts whichever mirror pip on this machine does.
    shutil.copy(ssl.get_default_verify_paths().cafile or _CERTIFICATES, f"{root}{_CERTIFICATES}")
    pack = ["tar", "-c", "--exclude=*.deb", "-C", root, "."]
    with subprocess.Popen(pack, stdout=subprocess.PIPE) as tar:
        podman("import", "-", DEBIAN, stdin=tar.stdout)


def _make(name, stand_in):
    with tempfile.TemporaryDirectory() as folder:
        create = ["micromamba", "create", "-qy", "-p", f"{folder}/local", "--always-copy"]
        where = ["--relocate-prefix", "/usr/local", "--override-channels", "-c", "conda-forge"]
        subprocess.run([*create, *where, *stand_in.packages], check=True)
        Path(folder, "Dockerfile").write_text(_START + stand_in.steps)
        podman("build", "--network=host", "--format=docker", "--tag", full_name(name), folder)
