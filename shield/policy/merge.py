"""Several layers' checked values in, the effective policy's plain data out."""

from __future__ import annotations

from typing import Any

from shield.policy.schema import Policy
from shield.policy.settings import LAYERS, ORGANISATION, Table

# The keys by which a layer excuses findings.
_EXCUSING = (("exceptions", "paths"), ("exceptions", "filters"), ("scan", "disabled_rules"))


def merge_layers(layers: list[tuple[str, dict[str, Any]]]) -> dict[str, Any]:
    """`layers` holds (layer name, values), highest first."""
    record: dict[str, Any] = {"origins": {}, "offers": {}}
    merged = _merge_table(Policy, layers, "", record)
    for section, name in _EXCUSING:
        key = f"{section}.{name}"
        if key in record["offers"]:
            lowest = _lowest_excusing_layer(key, record["offers"])
            kept = [offer for offer in record["offers"][key] if LAYERS.index(offer[0]) <= lowest]
            merged[section][name] = [item for _, items in kept for item in items]
            record["origins"][key] = [layer for layer, _ in kept]
    return merged | record


def _merge_table(
    schema: type[Table], layers: list[tuple[str, dict[str, Any]]], prefix: str, record: dict[str, Any]
) -> dict[str, Any]:
    merged = {}
    for name, declared in schema.settings().items():
        offers = [(layer, values[name]) for layer, values in layers if name in values]
        if not offers:
            continue
        if isinstance(declared.kind, type) and declared.shape == "one":
            merged[name] = _merge_table(declared.kind, offers, f"{prefix}{name}.", record)
        else:
            merged[name], record["origins"][prefix + name] = declared.merge(declared, offers)
            record["offers"][prefix + name] = offers
    return merged


def _lowest_excusing_layer(key: str, offers: dict[str, list[tuple[str, Any]]]) -> int:
    """The rank of the lowest layer whose items for an excusing key count."""
    forced = (ORGANISATION, "everyone") in offers.get("scan.enforce", ())
    if offers[key][0][0] == ORGANISATION or (forced and key == "scan.disabled_rules"):
        return LAYERS.index(ORGANISATION)
    switched_off = (layer for layer, allowed in offers.get("exceptions.allowlist", ()) if not allowed)
    return LAYERS.index(next(switched_off, LAYERS[-1]))
