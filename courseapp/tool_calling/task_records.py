"""What a LangGraph task must remember when it runs again, kept in the graph's checkpointer.

LangGraph has no public way to a running task's checkpointer, so one private key is read. If it is
renamed, reviews raise and nothing runs.
"""

from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint


class TaskRecords:
    """Named values, each in a checkpoint namespace below the task's, as a subgraph's would be."""

    def __init__(self, saver: BaseCheckpointSaver[Any], configurable: dict[str, Any]) -> None:
        self._saver = saver
        self._configurable = configurable
        self._task_namespace: str = configurable["checkpoint_ns"]

    @classmethod
    def of(cls, config: RunnableConfig) -> "TaskRecords | None":
        configurable = config.get("configurable", {})
        saver = configurable.get("__pregel_checkpointer")
        return cls(saver, configurable) if isinstance(saver, BaseCheckpointSaver) else None

    def get(self, name: str) -> Any:
        stored = self._saver.get(self._config(f"{self._task_namespace}|{name}"))
        return stored["channel_values"]["record"] if stored else None

    def put(self, name: str, value: Any) -> None:
        config = self._config(f"{self._task_namespace}|{name}")
        previous = self._saver.get(config)
        last_version = previous["channel_versions"]["record"] if previous else None
        checkpoint = empty_checkpoint()
        checkpoint["channel_values"] = {"record": value}
        checkpoint["channel_versions"] = {
            "record": self._saver.get_next_version(last_version, None)
        }
        self._saver.put(
            config, checkpoint, {"source": "update", "step": -1}, checkpoint["channel_versions"]
        )

    def shown_before_fork(self) -> list[Any]:
        """List the interrupts' payloads that `update_state` or time travel left behind."""
        namespace = self._task_namespace.rpartition("|")[0]
        checkpoint_id = self._configurable["checkpoint_map"][namespace]
        saved = self._saver.get_tuple(self._config(namespace, checkpoint_id=checkpoint_id))
        while saved:
            writes = saved.pending_writes or []
            shown = [value for _, channel, value in writes if channel == "__interrupt__"]
            if shown or saved.metadata.get("source") == "loop" or not saved.parent_config:
                return [interrupt.value for interrupts in shown for interrupt in interrupts]
            saved = self._saver.get_tuple(saved.parent_config)
        return []

    def _config(self, namespace: str, **more: str) -> RunnableConfig:
        thread_id = self._configurable["thread_id"]
        return {"configurable": {"thread_id": thread_id, "checkpoint_ns": namespace, **more}}
