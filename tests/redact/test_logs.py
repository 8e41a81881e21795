import collections
import io
import json
import logging
import types

import pytest
import structlog

import shield
from tests.redact.support import MARKER, made_up


class Everything(logging.Formatter):
    """Shows all that any formatter could."""

    def format(self, record):
        return f"{super().format(record)} {vars(record)!r}"


@pytest.fixture
def log(redactor, request):
    """A child logger, and what handlers that are added afterwards at two levels have written."""
    request.addfinalizer(shield.redact_logging(redactor))
    parent = logging.RootLogger(logging.INFO)  # a tree of its own, without pytest's handlers
    child, output = logging.Manager(parent).getLogger("app.child"), io.StringIO()
    for logger in (parent, child):
        logger.addHandler(logging.StreamHandler(output))
        logger.handlers[-1].setFormatter(Everything())
    return child, output


def test_arguments_extra_and_a_chained_exception(log, secret):
    logger, output = log
    try:
        try:
            raise KeyError(secret)
        except KeyError as error:
            raise RuntimeError("failed") from error
    except RuntimeError:
        logger.exception(
            "login %s", secret, extra={"plain": secret, "nested": {"a": [secret]}}, stack_info=True
        )
    assert secret not in output.getvalue()
    assert output.getvalue().count(f"login {MARKER}\nTraceback") == 2
    assert f"KeyError: '{MARKER}'" in output.getvalue() and "RuntimeError: failed" in output.getvalue()


@pytest.mark.parametrize(
    "call",
    [
        lambda s: (("%s%s", s[:10], s[10:]), {}),
        lambda s: (("%r", types.SimpleNamespace(key=s)), {}),
        lambda s: (("%(shown)s", {"shown": 1, "unused": s}), {}),
        lambda s: (({"event": s},), {}),
        lambda s: ((ValueError(s),), {}),
        lambda s: (("%s", s.encode()), {}),
        lambda s: (("x",), {"extra": {"request": types.SimpleNamespace(key=s)}}),
    ],
)
def test_every_way_into_a_record(log, secret, call):
    logger, output = log
    args, options = call(secret)
    logger.error(*args, **options)
    assert secret[:10] not in output.getvalue() and MARKER in output.getvalue()


def test_an_argument_that_is_cut_short_or_only_acts_like_a_string(log, secret):
    logger, output = log
    logger.info("%.20s", secret)
    logger.info("%s", collections.UserString(secret))
    assert secret[:20] not in output.getvalue() and output.getvalue().count(f"{MARKER} {{") == 4


def test_what_reaches_a_handler_past_the_loggers(log, secret):
    logger, output = log
    logger.handlers[0].handle(logging.makeLogRecord({"msg": secret}))
    logger.handlers[0].addFilter(lambda record: vars(record).update(request=secret) is None)
    logger.info("hello")
    assert secret not in output.getvalue() and f"'request': '{MARKER}'" in output.getvalue()


def test_a_name_in_the_format_or_in_extra_is_evidence(log):
    logger, output = log
    value = made_up(12, 3) + "#!" + made_up(6, 4)
    logger.error('db_password = "%s"', value, extra={"db_password": value})
    assert value not in output.getvalue()


def test_a_wrong_format_is_reported_without_the_secret(log, secret, capsys):
    log[0].error("%d", secret)
    reported = capsys.readouterr().err
    assert "Logging error" in reported and secret not in reported


def test_an_object_that_cannot_be_shown_does_not_fail_the_caller(log, secret):
    class Broken:
        def __repr__(self):
            raise ValueError(secret)

    logger, output = log
    logger.error("%s", secret, extra={"item": Broken()})
    assert secret not in output.getvalue() and "<unprintable Broken>" in output.getvalue()


def test_a_record_that_cannot_be_redacted_is_withheld(log, secret):
    logger, output = log
    deep = [secret]
    for _ in range(5000):
        deep = [deep]
    logger.error("%s", secret, extra={"item": deep})
    assert secret not in output.getvalue() and "withheld" in output.getvalue()


def test_formatters_still_get_arguments_and_clean_exceptions(log, secret):
    logger, _ = log
    records = []
    logger.handlers[0].addFilter(records.append)
    logger.error("%s %d", secret, 200, exc_info=ValueError("plain"))
    assert records[0].args == (MARKER, 200) and records[0].exc_info[0] is ValueError


def test_undo(redactor, secret, caplog):
    shield.redact_logging(redactor)()
    logging.getLogger().error(secret)
    assert caplog.messages == [secret]


@pytest.mark.parametrize("renderer", [structlog.processors.JSONRenderer(), structlog.dev.ConsoleRenderer()])
def test_structlog(redactor, secret, renderer):
    output = io.StringIO()
    logger = structlog.wrap_logger(
        structlog.PrintLogger(output), [shield.StructlogProcessor(redactor), renderer]
    )
    try:
        raise ValueError(secret)
    except ValueError:
        logger.bind(bound=[secret]).exception(f"event {secret}", item=types.SimpleNamespace(key=secret), n=1)
    assert secret not in output.getvalue() and output.getvalue().count(MARKER) == 4


def test_structlog_leaves_a_clean_event_as_it_is(redactor):
    event = {"event": "done", "count": 2, "tags": ["a"]}
    assert json.dumps(shield.StructlogProcessor(redactor)(None, "info", event)) == json.dumps(event)
