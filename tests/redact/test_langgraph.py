import asyncio

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from shield.redact.langgraph import RedactingSaver
from shield.redact.stores.walk import redact_in_place
from tests.redact import graph
from tests.redact.support import MARKER


def test_run_search_the_file_and_resume(redactor, secret, tmp_path):
    with SqliteSaver.from_conn_string(str(tmp_path / "state.db")) as saver:
        live = graph.build(RedactingSaver(saver, redactor), secret).invoke(*graph.start(secret))
        assert live["messages"][-1].content == f"ok {secret}"
        assert secret.encode() not in graph.stored_bytes(tmp_path)
    with SqliteSaver.from_conn_string(str(tmp_path / "state.db")) as saver:
        resumed = graph.build(RedactingSaver(saver, redactor), secret)
        assert resumed.get_state(graph.RESUME[1]).metadata["note"] == f"for {MARKER}"
        graph.assert_resumed(resumed.invoke(*graph.RESUME), MARKER)
        assert len(list(resumed.get_state_history(graph.RESUME[1]))) == 4
        resumed.checkpointer.delete_thread("1")
        assert saver.get_tuple(graph.RESUME[1]) is None


def test_the_async_saver(redactor, secret, tmp_path):
    async def run():
        async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "state.db")) as saver:
            compiled = graph.build(RedactingSaver(saver, redactor), secret)
            await compiled.ainvoke(*graph.start(secret))
            assert [state async for state in compiled.aget_state_history(graph.RESUME[1])]
            return await compiled.ainvoke(*graph.RESUME)

    graph.assert_resumed(asyncio.run(run()), MARKER)
    assert secret.encode() not in graph.stored_bytes(tmp_path)


def test_an_unwrapped_savers_file_resumes_after_redaction_in_place(redactor, secret, tmp_path):
    with SqliteSaver.from_conn_string(str(tmp_path / "state.db")) as saver:
        compiled = graph.build(saver, secret)
        compiled.invoke(*graph.start(secret))
        (outcome,) = redact_in_place(redactor, [str(tmp_path)])
        assert outcome.masked["S"] and not outcome.problem
        assert secret.encode() not in graph.stored_bytes(tmp_path)
        graph.assert_resumed(compiled.invoke(*graph.RESUME), MARKER)
