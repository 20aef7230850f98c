"""The certificate of a hall that is open to other machines."""

import base64
import ipaddress
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Final

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour_ops.home import Home
from parlour_ops.stack.layout import Exposure

LIFETIME: Final = timedelta(days=3650)
"""Accounts' URLs carry the certificate, so a new one would mean new URLs for everybody."""


def certificate_files(home: Home, exposure: Exposure) -> tuple[Path, Path]:
    """The operator's certificate and key, or else the hall's own for this host name."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if exposure.certificate and exposure.key:
        try:
            context.load_cert_chain(exposure.certificate, exposure.key, password="")
        except FileNotFoundError:
            raise ParlourError(
                ErrorCode.BAD_EXPOSURE,
                f"{exposure.certificate} or {exposure.key} is gone; "
                "give --tls-cert and --tls-key again, or use --unset tls-cert",
            ) from None
        except ssl.SSLError:
            raise ParlourError(
                ErrorCode.BAD_EXPOSURE,
                "--tls-cert and --tls-key must be a matching, unencrypted PEM pair",
            ) from None
        return Path(exposure.certificate), Path(exposure.key)
    certificate, key = (home.folder("tls") / f"{exposure.host}.{end}" for end in ("pem", "key"))
    if not certificate.exists():
        _generate(home, exposure.host, certificate, key)
    try:
        context.load_cert_chain(certificate, key)
    except OSError:
        raise ParlourError(
            ErrorCode.BAD_EXPOSURE,
            f"the hall's certificate or its key is damaged; put them back, or delete {certificate} "
            "for a new one, with which every account needs a new URL",
        ) from None
    return certificate, key


def read_certificate(home: Home, exposure: Exposure) -> x509.Certificate:
    return x509.load_pem_x509_certificates(certificate_files(home, exposure)[0].read_bytes())[0]


def public_url(home: Home, exposure: Exposure, port: int) -> str:
    """No authority has signed the hall's own certificate, so the URL carries it."""
    url = URL.build(scheme="amqps", host=exposure.host, port=port, path="/")
    if exposure.certificate:
        return str(url)
    certificate = ssl.PEM_cert_to_DER_cert(certificate_files(home, exposure)[0].read_text())
    return str(url.with_query(cadata=base64.b64encode(certificate).decode()))


def _generate(home: Home, host: str, certificate_file: Path, key_file: Path) -> None:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Parlour")])
    try:
        subject: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        subject = x509.DNSName(host)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([subject]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, layout = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    home.write(key_file, key.private_bytes(pem, layout, serialization.NoEncryption()))
    home.write(certificate_file, certificate.public_bytes(pem))
