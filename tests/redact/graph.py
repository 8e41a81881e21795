"""A real LangGraph graph that handles a secret, and then waits for a person."""

from langchain_core.messages import AIMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt


def build(saver, secret):
    def call_tool(state):
        call = {"name": "sh", "args": {"command": f"login {secret}"}, "id": "call_1"}
        return {
            "messages": [AIMessage("", tool_calls=[call]), ToolMessage(f"ok {secret}", tool_call_id="call_1")]
        }

    def ask(state):
        return {"messages": [AIMessage(interrupt({"question": f"use {secret}?"}))]}

    graph = StateGraph(MessagesState).add_sequence([call_tool, ask]).add_edge(START, "call_tool")
    return graph.compile(checkpointer=saver)


def start(secret):
    """The input and the configuration of a first run."""
    config = {"configurable": {"thread_id": "1", "api_key": secret}, "metadata": {"note": f"for {secret}"}}
    return {"messages": [("user", f"my key is {secret}")]}, config


RESUME = Command(resume="yes"), {"configurable": {"thread_id": "1"}}


def assert_resumed(state, marker):
    messages = state["messages"]
    assert [message.content for message in messages] == [f"my key is {marker}", "", f"ok {marker}", "yes"]
    assert messages[1].tool_calls[0]["args"] == {"command": f"login {marker}"}
    assert messages[1].tool_calls[0]["id"] == messages[2].tool_call_id == "call_1"


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())
