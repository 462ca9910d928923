"""This course as a tool that one platform knows: its key, and the platform's addresses."""

from typing import Any

import requests
from jwcrypto.jwk import JWK
from pylti1p3.registration import Registration
from pylti1p3.tool_config.dict import ToolConfDict

from grader.course.records import Records
from grader.course.settings import LtiSettings

TIMEOUT_SECONDS = 10


class PlatformSession(requests.Session):
    """pylti1p3 sets no time limit, so a silent platform would hold a thread for ever."""

    def request(self, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = TIMEOUT_SECONDS
        return super().request(*arguments, **options)


def _private_key(records: Records) -> str:
    def make() -> str:
        return str(JWK.generate(kty="RSA", size=2048).export_to_pem(private_key=True, password=None).decode())

    return records.secret("lti private key", make)


def _public_key(records: Records) -> str:
    return records.secret(
        "lti public key", lambda: JWK.from_pem(_private_key(records).encode()).export_to_pem().decode()
    )


def public_keys(records: Records) -> dict[str, object]:
    return {"keys": [Registration.get_jwk(_public_key(records))]}


def tool_configuration(settings: LtiSettings, records: Records) -> ToolConfDict:
    platform: Any = {
        "client_id": settings.client_id,
        "deployment_ids": list(settings.deployments),
        "auth_login_url": settings.login_url,
        "auth_token_url": settings.token_url,
        "auth_audience": settings.token_audience or None,
        "key_set_url": settings.keys_url,
    }
    configuration = ToolConfDict({settings.issuer: platform})
    configuration.set_private_key(settings.issuer, _private_key(records))
    configuration.set_public_key(settings.issuer, _public_key(records))
    return configuration
