"""Another scanner's file either converts to a policy that loads, or is refused with a ShieldError."""

from shield.errors import ShieldError
from shield.migrate import baseline, gitleaks_config, gitleaks_ignore, policy_file
from shield.migrate.plan import Plan
from shield.migrate.sources import BASELINE, Source
from shield.policy.parse import parse_policy
from tests.migrate.test_importer import CONFIG

SEEDS = [
    CONFIG.encode(),
    b'{"results": {}, "exclude": {"files": "^a", "lines": null}, "filters_used": [{"path": "x"}]}',
    b"a/b.txt:rule:3",
]


def check(data):
    source, plan = Source("source", data.decode(errors="replace")), Plan()
    gitleaks_ignore.parse_entry(source.text)
    try:
        if source.kind == BASELINE:
            baseline.import_settings(source.name, baseline.parse_baseline(source), plan)
        else:
            gitleaks_config.import_config(source, "/nowhere", plan)
    except ShieldError:
        return
    parse_policy(policy_file.merge(b"", plan)[0], "policy", "repository")
