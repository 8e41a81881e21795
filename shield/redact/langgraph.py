"""A LangGraph checkpointer that redacts what another one stores. Needs the `langgraph` extra."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any

from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
)

from shield.redact.objects import Copier
from shield.redact.redactor import Redactor

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig

# What a checkpoint is filed under, and LangGraph's own account of a run.
_ADDRESS = ("thread_id", "checkpoint_ns", "checkpoint_id", "checkpoint_map")
_BOOKKEEPING = ("source", "step", "parents", "run_id", "counters_since_delta_snapshot")


def _passed_on(name: str) -> Callable[..., Any]:
    """A method that stores no new text. The base class has its own, so `__getattr__` would not be asked."""

    def method(self: RedactingSaver, *args: Any, **kwargs: Any) -> Any:
        return getattr(self.saver, name)(*args, **kwargs)

    return method


class RedactingSaver(BaseCheckpointSaver[Any]):
    """Wraps any saver. The running graph keeps the real values; a resumed one sees markers."""

    def __init__(self, saver: BaseCheckpointSaver[Any], redactor: Redactor | None = None) -> None:
        self.saver = saver
        self.serde = saver.serde
        self._redactor = redactor or Redactor()

    def __getattr__(self, name: str) -> Any:
        """A saver's own extras, such as `setup`."""
        if name.startswith("_") or name == "saver":
            raise AttributeError(name)
        return getattr(self.saver, name)

    @property
    def config_specs(self) -> Any:
        return self.saver.config_specs

    def with_allowlist(self, extra_allowlist: Collection[tuple[str, ...]]) -> RedactingSaver:
        return RedactingSaver(self.saver.with_allowlist(extra_allowlist), self._redactor)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return self.saver.put(*self._redacted(config, checkpoint, metadata), new_versions)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await self.saver.aput(*self._redacted(config, checkpoint, metadata), new_versions)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        self.saver.put_writes(config, self._redacted_writes(writes), task_id, task_path)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await self.saver.aput_writes(config, self._redacted_writes(writes), task_id, task_path)

    def _redacted(
        self, config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata
    ) -> tuple[RunnableConfig, Checkpoint, CheckpointMetadata]:
        config = config.copy()
        # Savers copy these sections' strings into the metadata, which bypasses the serializer.
        for section in ("configurable", "metadata"):
            if section in config:
                config[section] = {
                    name: self._field(name, value)
                    if isinstance(value, str) and name not in _ADDRESS
                    else value
                    for name, value in (config[section] or {}).items()
                }
        checkpoint = checkpoint.copy()
        checkpoint["channel_values"] = dict(self._redacted_writes(list(checkpoint["channel_values"].items())))
        described: Any = {
            name: value if name in _BOOKKEEPING + _ADDRESS else self._field(name, value)
            for name, value in metadata.items()
        }
        return config, checkpoint, described

    def _redacted_writes(self, writes: Sequence[tuple[str, Any]]) -> Sequence[tuple[str, Any]]:
        return [(channel, self._field(channel, value)) for channel, value in writes]

    def _field(self, name: str, value: Any) -> Any:
        return Copier(self._redactor).copy(value, name)


for _name in (
    *("get_tuple", "list", "delete_thread", "delete_for_runs", "copy_thread", "prune"),
    *("get_transcript", "get_delta_channel_history"),
):
    setattr(RedactingSaver, _name, _passed_on(_name))
    setattr(RedactingSaver, f"a{_name}", _passed_on(f"a{_name}"))
RedactingSaver.get_next_version = _passed_on("get_next_version")  # type: ignore[method-assign]
