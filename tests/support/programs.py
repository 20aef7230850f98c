"""Installs the programs that the tests run, or prints the path of a second RabbitMQ."""

import subprocess
import sys

from parlour import ParlourError
from parlour_ops.stack.local.programs import RABBITMQ, REDIS, Program, install_missing


def everywhere(package):
    return dict.fromkeys(("conda", "apt-get", "dnf", "brew"), package)


COMPOSE = Program("docker-compose", "docker-compose", everywhere("docker-compose"))
NODE = Program("node", "node", everywhere("nodejs") | {"brew": "node"})
JAVAC = Program(
    "java",
    "javac",
    everywhere("openjdk") | {"apt-get": "default-jdk-headless", "dnf": "java-latest-openjdk-devel"},
    ("/opt/homebrew/opt/openjdk/bin", "/usr/local/opt/openjdk/bin"),
)
CHROMIUM = Program(
    "chromium",
    "chromium",
    {"apt-get": "chromium", "dnf": "chromium", "brew": "chromium"},
)
FIREFOX = Program("firefox", "firefox-esr", {"apt-get": "firefox-esr"})
WEBKIT = Program("webkit", "WebKitWebDriver", {"apt-get": "webkit2gtk-driver"})
XVFB = Program("xvfb", "Xvfb", {"apt-get": "xvfb"})
NGINX = Program("nginx", "nginx", everywhere("nginx"), ("/usr/sbin",))
OPENSSL = Program("openssl", "openssl", everywhere("openssl"))
BUBBLEWRAP = Program("bubblewrap", "bwrap", {"apt-get": "bubblewrap", "dnf": "bubblewrap"})
COMPILER = Program("c++", "c++", {"apt-get": "g++", "dnf": "gcc-c++"})
# Not conda-forge's: root's cache folder is closed to the user that the server must run as.
POSTGRES = Program(
    "postgres",
    "initdb",
    {"apt-get": "postgresql", "dnf": "postgresql-server", "brew": "postgresql"},
    tuple(f"/usr/lib/postgresql/{release}/bin" for release in range(20, 12, -1)),
)
GIT = Program("git", "git", everywhere("git"))


def other_rabbitmq():
    """3.10 if the usual one is a 4.x, and otherwise a 4.x."""
    installation = RABBITMQ.require().resolve().parent.parent
    release = "3.10" if any(installation.glob("plugins/rabbit-4.*")) else "4"
    other = Program(f"rabbitmq-{release}", "rabbitmq-server", {})
    server = other.prefix / "bin/rabbitmq-server"
    if not server.exists():
        print(f"Installing RabbitMQ {release} with micromamba into {other.prefix}", file=sys.stderr)
        create = ["micromamba", "create", "-qy", "-p", other.prefix, "--override-channels"]
        package = f"rabbitmq-server={release}"
        subprocess.run([*create, "-c", "conda-forge", package], stdout=sys.stderr, check=True)
    return server


if __name__ == "__main__":
    try:
        if sys.argv[1:] == ["other-rabbitmq"]:
            print(other_rabbitmq())
        else:
            install_missing(
                [
                    RABBITMQ,
                    REDIS,
                    POSTGRES,
                    COMPOSE,
                    NODE,
                    JAVAC,
                    GIT,
                    CHROMIUM,
                    BUBBLEWRAP,
                    COMPILER,
                ]
            )
    except (ParlourError, FileNotFoundError) as error:
        sys.exit(str(error))
