"""The offline checks that a rule may name in `check`.

Each takes the matched value, the scanned text and the value's offset in it.
"""

from __future__ import annotations

from collections.abc import Callable

from shield.detect.checks import context, keys, tokens
from shield.detect.checks.common import Outcome

CHECKS: dict[str, Callable[[bytes, bytes, int], Outcome]] = {
    check.__name__: check
    for check in (
        context.long_and_random,
        context.mixed_case,
        context.named_secret,
        context.named_value,
        context.not_in_name,
        context.random_body,
        context.standalone,
        keys.armoured_key,
        keys.der_key,
        keys.json_web_key,
        keys.openssh_key,
        keys.putty_key,
        tokens.aws_key_id,
        tokens.azure_signature,
        tokens.bech32_checksum,
        tokens.crc32_base62,
        tokens.discord_token,
        tokens.gitlab_checksum,
        tokens.google_api_key,
        tokens.grafana_checksum,
        tokens.json_web_token,
        tokens.nats_checksum,
    )
}
